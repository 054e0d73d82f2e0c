"""Annotation files of other programs. docs/annotations.md says what each format holds."""
