# The language of each word in Hindi-English posts.
task: tagging
model: FacebookAI/xlm-roberta-base
data_origin: Download the LID Hindi-English training file of the LinCE benchmark from https://ritual.uh.edu/lince.
learning_rate: 6.0e-5
embedding_learning_rate: 6.0e-4
batch_size: 16
num_train_epochs: 3
warmup_steps: 0.1
weight_decay: 0.01
test_size: 0.06
validation_size: 0.02
load_best_model_at_end: false
