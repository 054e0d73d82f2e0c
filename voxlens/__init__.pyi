# The one list of the API: type checkers read it, and so does __init__.py.

from engine.classifiers.model import Model, load_model
from engine.classifiers.recipe import expand_recipes, load_recipe
from engine.errors import UnclearPositiveError, VoxlensError
from engine.exchange.files import read_annotations, write_annotations
from engine.reports.results import PlanResults, Results
from engine.reports.writing import export_figures, write_results
from engine.workflows.annotation.agreement import rater_agreement
from engine.workflows.annotation.automatic_tiers import segment
from engine.workflows.annotation.convert import convert
from engine.workflows.annotation.settling import settle_ratings
from engine.workflows.doctor.checkup import doctor
from engine.workflows.embed import embed
from engine.workflows.encoder_training.methods import finetune, pretrain
from engine.workflows.evaluating.audit import audit
from engine.workflows.evaluating.compare import compare
from engine.workflows.evaluating.embedding_map import map_embeddings
from engine.workflows.evaluating.evaluate import evaluate
from engine.workflows.listening.cluster import on_cluster
from engine.workflows.models.comparison import try_models
from engine.workflows.models.library import (
    export_model,
    import_model,
    list_models,
    open_model,
    remove_model,
)
from engine.workflows.packs import pack_weights, unpack_weights
from engine.workflows.plan import plan
from engine.workflows.predict import predict
from engine.workflows.protocol.training import train_on_protocol
from engine.workflows.recipe_list import list_recipes
from engine.workflows.study.by_folder import (
    export_study,
    import_study,
    merge_study,
    preview_study_import,
    recover_study,
    relink_study,
    remove_interviewer,
    study_tables,
    withdraw,
)
from engine.workflows.study.corpus_import import import_corpus
from engine.workflows.trace import replay
from engine.workflows.train import train
from engine.workflows.weights import add_weights, fetch_weights, list_weights

__all__ = [
    "Model",
    "PlanResults",
    "Results",
    "UnclearPositiveError",
    "VoxlensError",
    "add_weights",
    "audit",
    "compare",
    "convert",
    "doctor",
    "embed",
    "evaluate",
    "expand_recipes",
    "export_figures",
    "export_model",
    "export_study",
    "fetch_weights",
    "finetune",
    "import_corpus",
    "import_model",
    "import_study",
    "list_models",
    "list_recipes",
    "list_weights",
    "load_model",
    "load_recipe",
    "map_embeddings",
    "merge_study",
    "on_cluster",
    "open_model",
    "pack_weights",
    "plan",
    "predict",
    "pretrain",
    "preview_study_import",
    "rater_agreement",
    "read_annotations",
    "recover_study",
    "relink_study",
    "remove_interviewer",
    "remove_model",
    "replay",
    "segment",
    "settle_ratings",
    "study_tables",
    "train",
    "train_on_protocol",
    "try_models",
    "unpack_weights",
    "withdraw",
    "write_annotations",
    "write_results",
]
