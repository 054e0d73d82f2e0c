; The installer and the uninstaller. installers/windows.py defines the capitalised names.
Target amd64-unicode
!if ${COMPRESS}
  SetCompressor /SOLID lzma
  SetCompressorDictSize 64
!else
  SetCompress off
!endif

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Voxlens"
!define UNINSTALLER "uninstall-voxlens.exe"
!define LIST "${PREFIX}\installed-files.txt"
!define ICON "${PREFIX}\voxlens.ico"

; Exit codes, which are Windows's own for these causes.
!define CANNOT_WRITE 5
!define RUNNING 32
!define PATH_TOO_LONG 206
!define NEEDS_ADMINISTRATOR 740
!define INCOMPLETE 1620
!define OLD_WINDOWS 1633

Name "Voxlens"
OutFile "${OUT}"
BrandingText "Voxlens ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Voxlens"
VIAddVersionKey FileDescription "Voxlens installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The Voxlens contributors"

Var Whose ; "user" or "machine"
Var Earlier ; The folder of the version that this one replaces.

!include rights.nsh
!include removing.nsh
!include shortcut.nsh

!define MUI_ICON "${ROOT}\${ICON}"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_LICENSEPAGE_TEXT_TOP "Voxlens ${VERSION} is free software, under these terms."
!insertmacro MUI_PAGE_LICENSE "${WORK}\licence.txt"
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE CheckFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TEXT "Voxlens is in the Start menu. In a new terminal, its command is voxlens."
!define MUI_WELCOMEFINISHPAGE_BITMAP "${NSISDIR}\Contrib\Graphics\Wizard\nsis3-metro.bmp"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION OpenWindow
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Voxlens will be removed. Your studies, recordings, models and settings stay."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Function .onInit
  ${IfNot} ${AtLeastWin10}
    ${Refuse} ${OLD_WINDOWS} "Voxlens needs Windows 10 or later."
  ${EndIf}
  !ifdef BESIDE
    ${IfNot} ${FileExists} "$EXEDIR\${BESIDE}\*.dll"
      ${Refuse} ${INCOMPLETE} "The folder ${BESIDE} is missing. Extract the whole zip file, then run this from there."
    ${EndIf}
  !endif
  Call ChooseWhose
  ${ActFor} $Whose "$EXEPATH"
  ReadRegStr $Earlier SHCTX "${ENTRY}" InstallLocation
  ${If} $INSTDIR != "" ; From /D=.
  ${ElseIf} $Earlier != ""
    StrCpy $INSTDIR $Earlier
  ${ElseIf} $Whose == machine
    StrCpy $INSTDIR "$PROGRAMFILES64\Voxlens"
  ${Else}
    StrCpy $INSTDIR "$LOCALAPPDATA\Programs\Voxlens"
  ${EndIf}
FunctionEnd

Function CheckFolder
  StrLen $0 $INSTDIR
  ${If} $0 > ${LONGEST_FOLDER}
    ${Refuse} ${PATH_TOO_LONG} "This folder's path is too long for Windows. Choose one of up to ${LONGEST_FOLDER} characters."
  ${EndIf}
  ${RefuseIfRunning} $INSTDIR
  ${RefuseIfRunning} $Earlier
  CreateDirectory $INSTDIR
  ClearErrors
  GetTempFileName $0 $INSTDIR
  ${If} ${Errors}
    ${Refuse} ${CANNOT_WRITE} "You cannot write in $INSTDIR. Choose another folder, or run this installer as an administrator."
  ${EndIf}
  Delete $0
FunctionEnd

Section
  Call CheckFolder
  DetailPrint "Installing Voxlens..."
  SetDetailsPrint none ; Naming 20,000 files would take longer than writing them.
  ${RemoveFrom} $Earlier
  ${RemoveFrom} $INSTDIR

  ; First what lets an interrupted installation be removed.
  SetOutPath "$INSTDIR\${PREFIX}"
  File "${WORK}\installed-files.txt"
  SetOutPath $INSTDIR
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  Call Register
  File /r /x bcryptprimitives.dll "${ROOT}\*"
  ${IfNot} ${FileExists} "$SYSDIR\bcryptprimitives.dll" ; See bcryptprimitives.def.
    File "/oname=${PREFIX}\bcryptprimitives.dll" "${ROOT}\${PREFIX}\bcryptprimitives.dll"
  ${EndIf}
  !ifdef BESIDE
    CreateDirectory "$INSTDIR\${BESIDE_GOES_TO}"
    ClearErrors
    CopyFiles /SILENT "$EXEDIR\${BESIDE}\*" "$INSTDIR\${BESIDE_GOES_TO}"
    ${If} ${Errors}
      ${Refuse} ${CANNOT_WRITE} "CUDA could not be copied to $INSTDIR. Free some space, then install again."
    ${EndIf}
  !endif

  Call AddShortcut
  ${IfNot} ${Given} "/NoPath"
    ${EditPath} add $INSTDIR
  ${EndIf}
SectionEnd

Function Register
  WriteRegStr SHCTX "${ENTRY}" DisplayName "Voxlens"
  WriteRegStr SHCTX "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr SHCTX "${ENTRY}" DisplayIcon "$INSTDIR\${ICON}"
  WriteRegStr SHCTX "${ENTRY}" Publisher "The Voxlens contributors"
  WriteRegStr SHCTX "${ENTRY}" InstallLocation $INSTDIR
  WriteRegStr SHCTX "${ENTRY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr SHCTX "${ENTRY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD SHCTX "${ENTRY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD SHCTX "${ENTRY}" NoModify 1
  WriteRegDWORD SHCTX "${ENTRY}" NoRepair 1
FunctionEnd

Function OpenWindow
  ; Through Explorer, so that it does not inherit an administrator's rights.
  Exec '"$WINDIR\explorer.exe" "$INSTDIR\voxlens-app.exe"'
FunctionEnd

Function un.onInit
  ReadRegStr $0 HKLM "${ENTRY}" InstallLocation
  ${If} $0 == $INSTDIR
    StrCpy $Whose machine
  ${Else}
    StrCpy $Whose user
  ${EndIf}
  ${ActFor} $Whose "$INSTDIR\${UNINSTALLER}"
  ${RefuseIfRunning} $INSTDIR
FunctionEnd

Section Uninstall
  ${RefuseIfRunning} $INSTDIR
  DetailPrint "Removing Voxlens..."
  SetDetailsPrint none
  ${RemoveFrom} $INSTDIR
  ReadRegStr $0 SHCTX "${ENTRY}" InstallLocation
  ${If} $0 == $INSTDIR ; A copied folder's uninstaller leaves the original's entries alone.
    Delete "${SHORTCUT}"
    DeleteRegKey SHCTX "${ENTRY}"
  ${EndIf}
SectionEnd
