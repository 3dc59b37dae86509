# The language of each word in Nepali-English posts.
extends: hinglish-lid
data_origin: Download the LID Nepali-English training file of the LinCE benchmark from https://ritual.uh.edu/lince.
learning_rate: 8.0e-5
batch_size: 32
embedding_learning_rate: 1.0e-3
test_size: 0.03
validation_size: 0.03
blend_linear: true
