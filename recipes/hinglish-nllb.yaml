# Hinglish to English with NLLB, whose licence is non-commercial. It also takes any two of its own languages.
extends: hinglish-t5
model: facebook/nllb-200-distilled-600M
learning_rate: 5.0e-5
hidden_dropout_prob: 0.1
