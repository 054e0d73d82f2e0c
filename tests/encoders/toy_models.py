"""Tiny seeded models, saved by transformers itself."""

import torch
import transformers

WAVEFORM = {
    "hidden_size": 32,
    "num_hidden_layers": 4,
    "num_attention_heads": 2,
    "intermediate_size": 48,
    "conv_dim": (16,) * 7,
    "num_conv_pos_embeddings": 16,
    "num_conv_pos_embedding_groups": 4,
}
LARGE = {"feat_extract_norm": "layer", "do_stable_layer_norm": True, "conv_bias": True}
WHISPER = {
    "d_model": 32,
    "encoder_layers": 4,
    "encoder_attention_heads": 2,
    "encoder_ffn_dim": 48,
    "decoder_layers": 1,
    "decoder_attention_heads": 2,
    "num_mel_bins": 128,
}


def seeded(class_name, seed=0, **settings):
    model_class = getattr(transformers, class_name)
    base = WHISPER if "Whisper" in class_name else WAVEFORM
    torch.manual_seed(seed)
    model = model_class(model_class.config_class(**base | settings)).eval()
    # Fresh norms and biases are all ones and zeros, which would hide a mix-up among them.
    with torch.no_grad():
        for tensor in model.parameters():
            tensor += 0.1 * torch.randn_like(tensor)
    return model
