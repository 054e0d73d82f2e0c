"""How the names of recordings and tables end. It imports nothing, so that anything may ask."""

VIDEO_SUFFIXES = frozenset(
    {".3g2", ".3gp", ".3gpp", ".asf", ".avi", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4"}
    | {".mpeg", ".mpg", ".mts", ".ogv", ".webm", ".wmv"}
)
AUDIO_SUFFIXES = VIDEO_SUFFIXES | (
    {".aif", ".aifc", ".aiff", ".au", ".bwf", ".caf", ".flac", ".rf64", ".sph", ".w64", ".wav"}
    | {".3ga", ".aac", ".ac3", ".amr", ".ape", ".awb", ".dss", ".m4a", ".m4b", ".mka", ".mp2"}
    | {".mp3", ".oga", ".ogg", ".opus", ".spx", ".weba", ".wma", ".wv"}
)
"""What is looked for in a folder. A file that is named is read whatever its suffix."""

TABLE_SUFFIXES = frozenset(
    {".csv", ".ods", ".sav", ".tsv", ".txt", ".xls", ".xlsm", ".xlsx", ".zsav"}
)
