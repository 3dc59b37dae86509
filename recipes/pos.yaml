# Parts of speech in Hindi and English, from the Parallel Universal Dependencies treebanks. `jodi mix` uses it.
task: tagging
model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
data:
  - universal-dependencies/universal_dependencies:hi_pud:test
  - universal-dependencies/universal_dependencies:en_pud:test
learning_rate: 2.0e-4
embedding_learning_rate: 1.0e-3
batch_size: 16
num_train_epochs: 4
warmup_steps: 0.1
weight_decay: 0.01
test_size: 0.05
validation_size: 0.05
load_best_model_at_end: false
