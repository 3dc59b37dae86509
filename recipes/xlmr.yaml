# XLM-RoBERTa base, with the settings of Vikas Gupta's M.Tech thesis (Delhi Technological University, 2025).
model: FacebookAI/xlm-roberta-base
data: ai4bharat/BPCC:bpcc-seed-latest
learning_rate: 1.0e-5
batch_size: 24
num_train_epochs: 6
early_stopping_patience: 2
warmup_steps: 0.1
hidden_dropout_prob: 0.2
attention_probs_dropout_prob: 0.2
weight_decay: 0.01
published: {accuracy: 0.9786, f1: 0.9793, training_loss: 0.0917, validation_loss: 0.0909}
