# The language of each word in Nepali-English posts.
extends: hinglish-lid
data_origin: Download the LID Nepali-English training file of the LinCE benchmark from https://ritual.uh.edu/lince.
learning_rate: 8.0e-5
batch_size: 32
