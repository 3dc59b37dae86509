# Hinglish to English with mT5. It writes Indic scripts, so it also takes pairs such as English-Hindi.
extends: hinglish-t5
model: google/mt5-small
