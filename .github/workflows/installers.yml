name: Installers

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  deb:
    runs-on: ubuntu-22.04 # The oldest that it must run on, since FFmpeg is compiled here.
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/build-tools
      - name: Build
        run: |
          packaging/install-system-packages.sh run
          packaging/install-system-packages.sh deb
          python packaging/build.py deb
      - name: Install, use, upgrade and remove
        run: sudo packaging/linux/check.sh dist/voxlens_*_amd64.deb
      - uses: actions/upload-artifact@v4
        with: {name: deb, path: dist/*.deb, if-no-files-found: error, compression-level: 0}

  windows:
    runs-on: windows-2022
    timeout-minutes: 90
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: ./.github/actions/build-tools
      - uses: msys2/setup-msys2@v2
        with:
          msystem: MINGW64
          path-type: inherit
          # NSIS's own download cannot make 64-bit installers.
          install: diffutils make mingw-w64-x86_64-gcc mingw-w64-x86_64-nasm mingw-w64-x86_64-nsis
      - name: Build
        shell: msys2 {0}
        run: python packaging/build.py windows
      - name: Install
        shell: pwsh
        run: |
          $setup = Start-Process (Get-Item dist/*-setup.exe) '/S /CurrentUser /D=C:\Mes programmes\Voxlens é' -Wait -PassThru
          exit $setup.ExitCode
      - name: Use
        shell: bash
        run: |
          installed="/c/Mes programmes/Voxlens é"
          cp -R resources/demo "$RUNNER_TEMP/démo 1"
          cd "$RUNNER_TEMP"
          PATH="$installed:/usr/bin:/c/Windows/System32" "$GITHUB_WORKSPACE/packaging/try-out.sh" "démo 1"
          "$installed/voxlens-python/python.exe" -I -B -X utf8 "$GITHUB_WORKSPACE/packaging/try_python.py" "étude 1"
      - name: Open the window, then uninstall
        shell: pwsh
        run: |
          $installed = 'C:\Mes programmes\Voxlens é'
          $launcher = Start-Process "$installed\voxlens-app.exe" -PassThru
          Start-Sleep 30
          $window = Get-Process pythonw | Where-Object MainWindowTitle -Like '*Voxlens*'
          if (-not ($window.CloseMainWindow() -and $launcher.WaitForExit(60000))) { throw 'The window did not close.' }
          Start-Process "$installed\uninstall-voxlens.exe" /S -Wait
          if (Test-Path $installed) { throw 'Files were left.' }
          Get-Item "$env:RUNNER_TEMP\étude 1\study.sqlite"
      - uses: actions/upload-artifact@v4
        with: {name: windows, path: dist/*.exe, if-no-files-found: error, compression-level: 0}

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/build-tools
      - name: Build
        run: |
          brew install libomp # For XGBoost in the Python that builds.
          python packaging/build.py macos
          brew uninstall --ignore-dependencies libomp # Users have none.
      - name: Install and use
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/image"
          app="$RUNNER_TEMP/Mes programmes/Voxlens.app"
          ditto "$RUNNER_TEMP/image/Voxlens.app" "$app"
          cp -R resources/demo "$RUNNER_TEMP/démo 1"
          cd "$RUNNER_TEMP"
          PATH="$app/Contents/MacOS:/usr/bin:/bin" "$GITHUB_WORKSPACE/packaging/try-out.sh" "démo 1"
          "$app/Contents/MacOS/python" -I -B "$GITHUB_WORKSPACE/packaging/try_python.py" "étude 1"
          "$app/Contents/MacOS/voxlens-app" &
          window=$!
          sleep 30
          kill -TERM "$window"
          wait "$window"
          codesign --verify --strict "$app" # Using it has changed nothing in it.
      - uses: actions/upload-artifact@v4
        with: {name: macos, path: dist/*.dmg, if-no-files-found: error, compression-level: 0}
