//! Shell completions and manual pages.

use std::process::Command;

use crate::harness::assert_says;

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn bash_completes_the_proxys_flags() {
    let script = r#"
        source <("$0" generate completions bash)
        read -r _ _ function _ < <(complete -p pg-parameterize | sed 's/-o [a-z]* //g')
        COMP_WORDS=(pg-parameterize proxy --obs) COMP_CWORD=2
        $function pg-parameterize --obs proxy
        echo "${COMPREPLY[@]}"
    "#;
    assert_eq!(output_of(Command::new("bash").args(["-c", script, crate::COMMAND])), "--observe\n");
}

#[test]
fn each_subcommand_has_a_manual_page() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("man1");
    output_of(Command::new(crate::COMMAND).args(["generate", "man"]).arg(&folder));
    let page = |name| std::fs::read_to_string(folder.join(name)).unwrap().replace("\\-", "-");
    assert_says(&page("pg-parameterize.1"), "pg-parameterize-proxy(1)");
    assert_says(&page("pg-parameterize-proxy.1"), "--upstream-tls");
}
