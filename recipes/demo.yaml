# MiniLM on the bundled, model-written sample. It needs no token.
extends: minilm
data: jodi:sample
num_train_epochs: 4
