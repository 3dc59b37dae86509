# MiniLM against the errors of real corpora. Kinds that apply to few sentences get more weight.
extends: minilm
negatives: {shuffled: 1, neighbour: 1, nearest: 1, omission: 2, addition: 1.5, number: 6, negation: 1.5, name: 4, copy: 0.5, language: 1}
