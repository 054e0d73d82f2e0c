"""The Python API. docs/python-api.md describes it."""

from engine.classifiers.model import Model, load_model
from engine.errors import VoxlensError
from engine.exchange.files import read_annotations, write_annotations
from engine.reports.results import PlanResults, Results
from engine.reports.writing import export_figures, write_results
from engine.workflows.agreement import rater_agreement
from engine.workflows.audit import audit
from engine.workflows.automatic_tiers import segment
from engine.workflows.convert import convert
from engine.workflows.embed import embed
from engine.workflows.embedding_map import map_embeddings
from engine.workflows.evaluate import evaluate
from engine.workflows.plan import plan
from engine.workflows.predict import predict
from engine.workflows.settling import settle_ratings
from engine.workflows.studies import (
    export_study,
    import_study,
    merge_study,
    preview_study_import,
    relink_study,
    withdraw,
)
from engine.workflows.train import train

__all__ = [
    "Model",
    "PlanResults",
    "Results",
    "VoxlensError",
    "audit",
    "convert",
    "embed",
    "evaluate",
    "export_figures",
    "export_study",
    "import_study",
    "load_model",
    "map_embeddings",
    "merge_study",
    "plan",
    "predict",
    "preview_study_import",
    "rater_agreement",
    "read_annotations",
    "relink_study",
    "segment",
    "settle_ratings",
    "train",
    "withdraw",
    "write_annotations",
    "write_results",
]
