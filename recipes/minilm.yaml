# A small multilingual encoder that trains in minutes on a laptop.
model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
data: ai4bharat/BPCC:bpcc-seed-latest
learning_rate: 1.0e-4
batch_size: 16
num_train_epochs: 3
warmup_steps: 0.1
weight_decay: 0.01
freeze_embeddings: true
