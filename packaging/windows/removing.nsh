; Removing an installed Voxlens by its own list of files, so that all else in its folder stays.

; Windows lets nobody write to a library that a program has loaded.
!define RefuseIfRunning "!insertmacro RefuseIfRunning"
!macro RefuseIfRunning folder
  FindFirst $0 $1 "${folder}\${PREFIX}\python3??.dll"
  ${DoWhile} $1 != ""
    System::Call 'kernel32::CreateFileW(w "${folder}\${PREFIX}\$1", i 0x40000000, i 7, p 0, i 3, i 0, p 0) p .r2 ?e'
    Pop $3
    System::Call 'kernel32::CloseHandle(p r2)'
    ${If} $2 P= -1
    ${AndIf} $3 = ${RUNNING}
      FindClose $0
      ${Refuse} ${RUNNING} "Voxlens is running, perhaps for another user. Close it, then try again."
    ${EndIf}
    FindNext $0 $1
  ${Loop}
  FindClose $0
!macroend

!define EditPath "!insertmacro EditPath"
!macro EditPath action folder
  nsExec::Exec '"${folder}\${PREFIX}\python.exe" -I -B "${folder}\${PREFIX}\edit_path.py" ${action} $Whose "${folder}"'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

!define RemoveFrom "!insertmacro RemoveFrom"
!macro RemoveFrom folder
  ${If} ${folder} != ""
  ${AndIf} ${FileExists} "${folder}\${LIST}"
    ${EditPath} remove ${folder}
    FileOpen $0 "${folder}\${LIST}" r
    ${Do}
      FileReadUTF16LE $0 $1
      StrCpy $1 $1 -1
      ${IfThen} $1 == "" ${|} ${ExitDo} ${|}
      StrCpy $2 $1 1 -1
      ${If} $2 == "\"
        ; Numba keeps compiled code beside its source where it may.
        Delete "${folder}\$1__pycache__\*.nb?"
        Delete "${folder}\$1__pycache__\*.pyc"
        RMDir "${folder}\$1__pycache__"
        RMDir "${folder}\$1" ; Only if it is empty.
      ${Else}
        Delete "${folder}\$1"
      ${EndIf}
    ${Loop}
    FileClose $0
    Delete "${folder}\${LIST}"
    Delete "${folder}\${UNINSTALLER}"
    RMDir "${folder}\${PREFIX}"
    RMDir ${folder}
  ${EndIf}
!macroend
