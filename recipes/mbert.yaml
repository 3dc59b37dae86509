# Multilingual BERT, with the settings of Vikas Gupta's M.Tech thesis (Delhi Technological University, 2025).
model: google-bert/bert-base-multilingual-cased
data: ai4bharat/BPCC:bpcc-seed-latest
learning_rate: 2.0e-5
batch_size: 32
num_train_epochs: 3
published: {accuracy: 0.9849, f1: 0.9851, training_loss: 0.0721, validation_loss: 0.0684}
