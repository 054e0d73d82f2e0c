"""The base models of wav2vec2, HuBERT and WavLM, which hear the waveform itself."""

from engine.encoders.layered import LayeredEncoder
from engine.encoders.networks.architectures import Wav2VecShape
from engine.encoders.sources.checkpoints import PublishedCheckpoint
from engine.encoders.sources.model_folder import CONFIG, PREPROCESSOR

WAV2VEC2 = LayeredEncoder(
    PublishedCheckpoint(
        name="wav2vec2-base",
        repository="facebook/wav2vec2-base-960h",
        revision="22aad52d435eb6dbaf354bdad9b0da84ce7d6156",
        sha256="8aa76ab2243c81747a1f832954586bc566090c83a0ac167df6f31f0fa917d74a",
        size=377_607_901,
        licence="Apache-2.0",
        companions={
            CONFIG: "d3ec255c063d9f95057b553b19c20135b259875834a4fe9deb218a6be25b4cf3",
            PREPROCESSOR: "b225d617c025463b9e157e06afea8b90dc7078fc70b013c533328423e0486b4a",
        },
        shape=Wav2VecShape(model_type="wav2vec2"),
    )
)
HUBERT = LayeredEncoder(
    PublishedCheckpoint(
        name="hubert-base",
        repository="facebook/hubert-base-ls960",
        revision="dba3bb02fda4248b6e082697eee756de8fe8aa8a",
        sha256="062249fffb353eab67547a2fbc129f7c31a2f459faf641b19e8fb007cc5c48ad",
        size=377_569_754,
        licence="Apache-2.0",
        filename="pytorch_model.bin",
        companions={
            CONFIG: "56be398848bbd9cbc720172b0d45b2f01cac7652f2968f0f31f5faf9f2986acc",
            PREPROCESSOR: "4a93853b74278b7c769d07f5a861e5d12ceb5db2bced5620d335f87238cb9e86",
        },
        shape=Wav2VecShape(model_type="hubert"),
    )
)
WAVLM = LayeredEncoder(
    PublishedCheckpoint(
        name="wavlm-base",
        repository="microsoft/wavlm-base",
        revision="efa81aae7ff777e464159e0f877d54eac5b84f81",
        sha256="b41ab60fdcdc113ff164212c72b371dcd420a5773ca1f6c8f54d6809225ce072",
        size=377_617_425,
        licence="CC-BY-SA-3.0",
        filename="pytorch_model.bin",
        shape=Wav2VecShape(model_type="wavlm", do_normalize=False),
    )
)
