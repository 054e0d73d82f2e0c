"""What people usually call their columns, the likeliest first."""

import re

from engine.text import column_key

CORPUS = "corpus"
FILE_NAMES = ("file", "filename", "file name", "path", "audio", "audio file", "recording", "wav")
SPEAKER_NAMES = (
    "speaker", "speaker id", "participant", "participant id", "subject", "subject id", "id", "code",
)  # fmt: skip
VISIT_NAMES = ("visit", "session", "timepoint", "wave")
TARGET_NAMES = ("target", "label", "stress", "condition", "diagnosis", "group", "class")
_COMMONEST_CONFOUNDS = ("sex", "gender", "age", "education")
DEMOGRAPHICS = (*_COMMONEST_CONFOUNDS, "race", "ethnicity", "language")
CONFOUND_NAMES = (*_COMMONEST_CONFOUNDS, "site", "room", "microphone", "device")
_NAMES_PEOPLE = re.compile(
    r"(speaker|participant|subject|patient|person|actor)[ .]?(id|no|number|code)?|id|pid"
)
_OWN_SEX = re.compile(
    r"((speaker|participant|subject|patient|biological) ?)?"
    r"(sex|gender|geschlecht|geslacht|sexe|sexo|sesso)( at birth)?( ?\(.*\))?"
)
_AGE_IN_YEARS = re.compile(
    r"((speaker|participant|subject|patient) ?)?(age|alter|âge|edad|età|leeftijd)"
    r"( at [a-z]+)?( ?\(?(in )?(years?|yrs?|y)\)?)?"
)


def names_people(column: str) -> bool:
    return bool(_NAMES_PEOPLE.fullmatch(column_key(column)))


def is_sex(column: str) -> bool:
    return bool(_OWN_SEX.fullmatch(column_key(column)))


def is_age_in_years(column: str) -> bool:
    return bool(_AGE_IN_YEARS.fullmatch(column_key(column)))
