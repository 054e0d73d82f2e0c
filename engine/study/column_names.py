"""What people usually call their columns, the likeliest first."""

FILE_NAMES = ("file", "filename", "file name", "path", "audio", "audio file", "recording", "wav")
SPEAKER_NAMES = (
    "speaker", "speaker id", "participant", "participant id", "subject", "subject id", "id", "code",
)  # fmt: skip
VISIT_NAMES = ("visit", "session", "timepoint", "wave")
TARGET_NAMES = ("target", "label", "stress", "condition", "diagnosis", "group", "class")
DEMOGRAPHICS = ("sex", "gender", "age", "education", "race", "ethnicity", "language")
CONFOUND_NAMES = ("sex", "gender", "age", "education", "site", "room", "microphone", "device")
