# Completion of srmlab for fish. In config.fish:  srmlab completion fish | source
function __srmlab_complete
    set -l program (string replace -r '^~/' $HOME/ -- (commandline -opc)[1])
    set -l answer ($program complete-line fish (commandline -cp | string collect) 2>/dev/null)
    string join \n -- $answer[2..]
    if test "$answer[1]" != names
        # Fish offers files for a command of which it knows nothing.
        complete -C "__srmlab_files "(commandline -ct)
    end
end
complete -c srmlab -e
complete -c srmlab -f -a '(__srmlab_complete)'
