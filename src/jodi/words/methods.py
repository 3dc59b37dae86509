"""The names that the command line offers. Nothing here needs torch."""

METHODS = {
    "nn": "Nearest neighbour",
    "invnn": "Inverted nearest neighbour",
    "invsoftmax": "Inverted softmax",
    "csls": "CSLS",
}
MODES = ("supervised", "semi-supervised", "unsupervised")
