# Whether a Hinglish comment is positive, negative or neutral.
task: classification
model: FacebookAI/xlm-roberta-base
data_origin: >-
  Download IIITH_Codemixed.txt from https://github.com/drimpossible/Sub-word-LSTM. It has no header, so it needs
  --src-column 2 --label-column 4.
learning_rate: 4.0e-5
embedding_learning_rate: 6.0e-4
batch_size: 32
num_train_epochs: 4
warmup_steps: 0.1
weight_decay: 0.01
test_size: 0.05
validation_size: 0.08
load_best_model_at_end: false
blend_linear: true
