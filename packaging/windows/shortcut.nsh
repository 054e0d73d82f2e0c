; The Start menu's entry.
!include Win\COM.nsh
!include Win\Propkey.nsh

!define SHORTCUT "$SMPROGRAMS\Voxlens.lnk"
; The window gives itself the same, by which the taskbar knows the two as one program.
!define TASKBAR_ID "Voxlens.Voxlens"

Function AddShortcut
  CreateShortcut /NoWorkingDir "${SHORTCUT}" "$INSTDIR\voxlens-app.exe" "" "$INSTDIR\${ICON}" 0 \
    SW_SHOWNORMAL "" "Record speech, score it, and check models for confounds"
  !insertmacro ComHlpr_CreateInProcInstance ${CLSID_ShellLink} ${IID_IPersistFile} r0 ""
  ${IfThen} $0 P= 0 ${|} Return ${|}
  ${IPersistFile::Load} $0 '("${SHORTCUT}", ${STGM_READWRITE}) .r4'
  ${IUnknown::QueryInterface} $0 '("${IID_IPropertyStore}", .r1)'
  ${If} $1 P<> 0
  ${AndIf} $4 = 0
    System::Call '*${SYSSTRUCT_PROPERTYKEY}(${PKEY_AppUserModel_ID}) p .r2'
    System::Call '*(&w64 "${TASKBAR_ID}") p .r4'
    System::Call '*${SYSSTRUCT_PROPVARIANT}(${VT_LPWSTR},, p r4) p .r3'
    ${IPropertyStore::SetValue} $1 '($2, $3)'
    ${IPropertyStore::Commit} $1 ""
    ${IPersistFile::Save} $0 '("${SHORTCUT}", 1)'
    ${IUnknown::Release} $1 ""
    System::Free $2
    System::Free $3
    System::Free $4
  ${EndIf}
  ${IUnknown::Release} $0 ""
FunctionEnd
