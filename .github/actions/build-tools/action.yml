name: Build tools
description: Python with Voxlens and its development tools, and micromamba.

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      with: {python-version: "3.11"}
    - uses: mamba-org/setup-micromamba@v2
      with: {init-shell: none}
    - shell: bash
      run: python -m pip install --no-cache-dir --editable '.[dev]'
