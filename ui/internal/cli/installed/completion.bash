# Completion of srmlab for bash. In ~/.bashrc:  source <(srmlab completion bash)
_srmlab() {
  local answer rest
  mapfile -t answer < <("${1/#\~\//$HOME/}" complete-line bash "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
  # The answer is what is left to type, since bash also breaks words at = and :.
  COMPREPLY=()
  for rest in "${answer[@]:1}"; do
    COMPREPLY+=("$2$rest")
  done
  if [[ ${answer[0]-files} != files ]]; then
    return
  elif ((${#COMPREPLY[@]})); then
    compopt -o filenames
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
  else
    compopt -o default -o bashdefault
  fi
}
complete -F _srmlab srmlab
