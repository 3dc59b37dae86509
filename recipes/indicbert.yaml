# IndicBERT v2, which was pretrained on English and the scheduled Indian languages.
model: ai4bharat/IndicBERTv2-MLM-only
data: ai4bharat/BPCC:bpcc-seed-latest
learning_rate: 2.0e-5
batch_size: 32
num_train_epochs: 3
warmup_steps: 0.1
weight_decay: 0.01
