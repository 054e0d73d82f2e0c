; For whom Voxlens is installed, and saying no.

; A silent run has only its exit code to tell why.
!define Refuse "!insertmacro Refuse"
!macro Refuse code why
  MessageBox MB_OK|MB_ICONEXCLAMATION "${why}" /SD IDOK
  ${If} ${Silent}
    SetErrorLevel ${code}
  ${EndIf}
  Abort
!macroend

; Whether the command line holds a switch, for ${If}.
!define Given '"" Given'
!macro _Given unused switch yes no
  !insertmacro _LOGICLIB_TEMP
  ${GetParameters} $_LOGICLIB_TEMP
  ${GetOptions} $_LOGICLIB_TEMP "${switch}" $_LOGICLIB_TEMP
  IfErrors `${no}` `${yes}`
!macroend

Function ChooseWhose
  !define TOKEN_QUERY 8
  !define TokenElevation 20
  System::Call 'advapi32::OpenProcessToken(p -1, i ${TOKEN_QUERY}, *p .r0)'
  System::Call 'advapi32::GetTokenInformation(p r0, i ${TokenElevation}, *i 0 r1, i 4, *i)'
  System::Call 'kernel32::CloseHandle(p r0)'
  ${If} ${Given} "/CurrentUser"
    StrCpy $Whose user
  ${ElseIf} ${Given} "/AllUsers"
  ${OrIf} $1 <> 0
    StrCpy $Whose machine
  ${Else}
    StrCpy $Whose user
  ${EndIf}
FunctionEnd

; Points SHCTX and $SMPROGRAMS at the user or the machine. If the machine needs rights that this
; process lacks, Windows asks for them, and `program` starts again in its place.
!define ActFor "!insertmacro ActFor"
!macro ActFor whose program
  ${If} ${whose} == machine
    SetShellVarContext all
    UserInfo::GetAccountType
    Pop $0
    ${If} $0 != Admin
      ${IfNot} ${Silent}
        ${GetParameters} $0
        ${If} $INSTDIR != "" ; NSIS has taken it off the command line.
          StrCpy $0 "$0 /D=$INSTDIR"
        ${EndIf}
        ExecShell runas "${program}" $0
      ${EndIf}
      SetErrorLevel ${NEEDS_ADMINISTRATOR}
      Quit
    ${EndIf}
  ${EndIf}
!macroend
