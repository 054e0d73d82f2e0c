"""Annotation files of other programs. docs/formats.md says what each format holds."""
