"""The heads that learn by themselves, and so can be members of an ensemble."""

from engine.classifiers.heads.boosting import XgboostHead
from engine.classifiers.heads.cnn import CnnHead
from engine.classifiers.heads.departure import DepartureHead
from engine.classifiers.heads.fcn import FcnHead
from engine.classifiers.heads.forest import ForestHead
from engine.classifiers.heads.kernel_ridge import KernelRidgeHead
from engine.classifiers.heads.lda import LdaHead
from engine.classifiers.heads.linear import LinearHead
from engine.classifiers.heads.linear_or_lda import LinearOrLdaHead
from engine.classifiers.heads.mlp import MlpHead
from engine.classifiers.heads.svm import SvmHead
from engine.classifiers.heads.transformer import TransformerHead
from engine.classifiers.protocol import by_name

SINGLE_HEADS = by_name(
    LinearHead,
    LdaHead,
    LinearOrLdaHead,
    DepartureHead,
    SvmHead,
    KernelRidgeHead,
    ForestHead,
    XgboostHead,
    MlpHead,
    TransformerHead,
    FcnHead,
    CnnHead,
)
