# LaBSE as a plain transformers cross-encoder that filters. Each true pair is ranked over two false ones made from it,
# so a batch of 16 has up to 48 examples. Kinds that apply to few sentences get more weight.
model: sentence-transformers/LaBSE
data: ai4bharat/BPCC:bpcc-seed-latest
negatives: {shuffled: 0.3, neighbour: 1, nearest: 0.5, omission: 2, addition: 1.5, splice: 1, number: 6, negation: 2, name: 4, word: 2, opposite: 6, copy: 0.3, language: 0.3}
negatives_per_pair: 2
ranking_weight: 1
learning_rate: 3.0e-5
batch_size: 16
num_train_epochs: 2
warmup_steps: 0.1
weight_decay: 0.01
freeze_embeddings: true
