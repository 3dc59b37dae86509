# Hinglish to English with T5, on the PHINC posts.
task: translation
model: google-t5/t5-small
data: LingoIITGN/PHINC
learning_rate: 1.0e-3
batch_size: 32
num_train_epochs: 3
hidden_dropout_prob: 0
warmup_steps: 0.05
weight_decay: 0.01
test_size: 0.04
validation_size: 0.02
load_best_model_at_end: false
