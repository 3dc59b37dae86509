# L3Cube's HindBERT, with the settings of Vikas Gupta's M.Tech thesis (Delhi Technological University, 2025).
model: l3cube-pune/hindi-bert-v2
data: ai4bharat/BPCC:bpcc-seed-latest
learning_rate: 2.0e-5
batch_size: 16
num_train_epochs: 3
published: {accuracy: 0.9683, f1: 0.9690, training_loss: 0.1217, validation_loss: 0.1211}
