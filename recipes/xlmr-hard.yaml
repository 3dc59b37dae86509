# XLM-RoBERTa against the errors of real corpora. Kinds that apply to few sentences get more weight.
extends: xlmr
learning_rate: 2.0e-5
hidden_dropout_prob: 0.1
attention_probs_dropout_prob: 0.1
negatives: {shuffled: 1, neighbour: 1, nearest: 1, omission: 2, addition: 1.5, number: 6, negation: 1.5, name: 4, copy: 0.5, language: 1}
