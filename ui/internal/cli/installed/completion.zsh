#compdef srmlab
# Completion of srmlab for zsh. In ~/.zshrc, after compinit:  source <(srmlab completion zsh)
_srmlab() {
  local -a answer choices
  local line text help program=${(Q)words[1]} result=1
  answer=("${(@f)$("${program/#\~\//$HOME/}" complete-line zsh "${words[1,CURRENT-1]} $QIPREFIX$PREFIX" 2>/dev/null)}")
  for line in "${(@)answer[2,-1]}"; do
    text=${line%%$'\t'*} help=${line#*$'\t'}
    text=${text//\\/\\\\}
    choices+=("${text//:/\\:}${help:+:$help}")
  done
  _describe srmlab choices && result=0
  if [[ $answer[1] != names ]]; then
    compset -P 1 '--[^=]#='
    _files && result=0
  fi
  return result
}
if [[ $funcstack[1] == _srmlab ]]; then
  _srmlab "$@"
else
  compdef _srmlab srmlab
fi
