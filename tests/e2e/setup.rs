//! `inkdex setup`, in a home folder of the test's own.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::common::{Client, Era, Output, Sandbox, list, text};

/// Each client with its file in the home folder, and its key for the list of servers.
fn clients() -> [(&'static str, String, &'static str); 8] {
    let (apps, zed) = match std::env::consts::OS {
        "windows" => ("AppData/Roaming", "AppData/Roaming/Zed"),
        "macos" => ("Library/Application Support", ".config/zed"),
        _ => (".config", ".config/zed"),
    };
    [
        ("claude-code", ".claude.json".into(), "mcpServers"),
        ("claude-desktop", format!("{apps}/Claude/claude_desktop_config.json"), "mcpServers"),
        ("cursor", ".cursor/mcp.json".into(), "mcpServers"),
        ("codex", ".codex/config.toml".into(), "mcp_servers"),
        ("vscode", format!("{apps}/Code/User/mcp.json"), "servers"),
        ("windsurf", ".codeium/windsurf/mcp_config.json".into(), "mcpServers"),
        ("zed", format!("{zed}/settings.json"), "context_servers"),
        ("qoder", ".qoder/settings.json".into(), "mcpServers"),
    ]
}

fn sandbox() -> Sandbox {
    Sandbox::with_files(&[("books/a.md", "A grey heron."), ("notes/b.md", "# B")])
}

#[track_caller]
fn setup(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let output = sandbox.run(&[&["setup"], arguments].concat());
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.stdout
}

fn parsed(client: &str, settings: &str) -> Value {
    match client {
        "codex" => toml::from_str(settings).unwrap(),
        _ => serde_json::from_str(settings).unwrap(),
    }
}

fn printed_arguments(output: &str) -> Value {
    parsed("cursor", output)["mcpServers"]["inkdex"]["args"].take()
}

fn names_in(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn each_client_gets_an_entry_that_starts_the_server_from_anywhere() {
    for (client, file, servers) in clients() {
        let sandbox = sandbox();
        let printed = setup(&sandbox, &[client, "books", "--wiki", "notes", "--read-only"]);
        assert!(!sandbox.home().exists(), "printing wrote something for {client}");
        assert_eq!(names_in(&sandbox.root.join("notes")), ["b.md"]);
        setup(&sandbox, &[client, "books", "--wiki", "notes", "--read-only", "--write"]);
        assert_eq!(fs::read_to_string(sandbox.home().join(file)).unwrap(), printed);

        let entry = &parsed(client, &printed)[servers]["inkdex"];
        assert_eq!(entry["type"] == "stdio", ["claude-code", "vscode"].contains(&client));
        let program = Path::new(text(&entry["command"]));
        let built = Path::new(env!("CARGO_BIN_EXE_inkdex"));
        assert!(program.is_absolute());
        assert_eq!(program.canonicalize().unwrap(), built.canonicalize().unwrap());
        let mut server =
            sandbox.command(&list(&entry["args"]).iter().map(text).collect::<Vec<_>>());
        server.current_dir(sandbox.home());
        let mut server = Client::start(server, Era::Legacy);
        let work = server.resolve(".");
        assert_eq!(list(&server.explore(&work, "search", "heron")["results"]).len(), 1);
        assert_eq!(server.data("get_note", json!({"path": "b.md"}))["content"], "# B");
        assert!(server.tools.iter().all(|tool| tool["name"] != "write_note"));
    }
}

/// Writes into `before` and expects `after`, where `PROGRAM` and `BOOKS` stand for quoted paths.
#[track_caller]
fn check_merge(client: &str, before: &str, after: &str) {
    for (start, line_end) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let sandbox = sandbox();
        let saved = |text: &str| start.to_owned() + &text.replace('\n', line_end);
        sandbox.write("own/settings", saved(before));
        let arguments = [client, "books", "--write", "--file", "own/settings"];
        setup(&sandbox, &arguments);
        let quoted = |path: &Path| match client {
            "codex" => toml_edit::Value::from(path.to_str().unwrap()).to_string(),
            _ => json!(path).to_string(),
        };
        let after = saved(after)
            .replace(
                "PROGRAM",
                &quoted(&dunce::canonicalize(env!("CARGO_BIN_EXE_inkdex")).unwrap()),
            )
            .replace("BOOKS", &quoted(&sandbox.root.join("books")));
        assert_eq!(sandbox.read("own/settings"), after);
        assert_eq!(sandbox.read("own/settings.bak"), saved(before));

        assert!(setup(&sandbox, &arguments).contains("has this entry already"));
        assert_eq!(names_in(&sandbox.root.join("own")), ["settings", "settings.bak"]);
    }
}

#[test]
fn json_keeps_its_comments_order_numbers_and_indentation() {
    check_merge(
        "zed",
        "// Mine\n{\n\t\"theme\": \"暮色\", // dark\n\t/* big */ \"id\": 12345678901234567890.10,\n}\n",
        "// Mine\n{\n\t\"theme\": \"暮色\", // dark\n\t/* big */ \"id\": 12345678901234567890.10,\n\
         \t\"context_servers\": {\n\t\t\"inkdex\": {\n\t\t\t\"command\": PROGRAM,\n\
         \t\t\t\"args\": [\"serve\", BOOKS, \"--brief\"],\n\t\t},\n\t},\n}\n",
    );
    let file = |launch: &str| {
        format!(
            r#"{{
    "mcpServers": {{}},
    "mcpServers": {{
        "other": {{"command": "x"}},
        "inkdex": {{
            {launch}, // ours
            "env": {{"INKDEX_INDEX_DIR": "indexes"}}
        }}
    }}
}}"#
        )
    };
    check_merge(
        "cursor",
        &file(r#""command": "old", "args": []"#),
        &file(r#""command": PROGRAM, "args": ["serve", BOOKS]"#),
    );
}

#[test]
fn json_keeps_half_of_an_emoji() {
    let (sandbox, history) = (sandbox(), r#""history": ["cut \ud83d", "\\ud", "\uD83D\uDE00"]"#);
    sandbox.write("settings", format!("{{{history}}}"));
    setup(&sandbox, &["claude-code", "books", "--write", "--file", "settings"]);
    let after = sandbox.read("settings");
    assert!(after.contains(history) && after.contains("mcpServers"), "{after}");
}

#[test]
fn toml_keeps_its_comments_and_its_other_tables() {
    let (head, tail) =
        ("# Mine\nmodel   = 'a' # b\n\n[mcp_servers.other]\ncommand = \"x\"\n", "\n[tui]\nx = 1\n");
    check_merge(
        "codex",
        &format!("{head}{tail}"),
        &format!(
            "{head}\n[mcp_servers.inkdex]\ncommand = PROGRAM\nargs = [\"serve\", BOOKS, \"--brief\"]\n{tail}"
        ),
    );
    check_merge(
        "codex",
        "[mcp_servers.inkdex]\n# Why\ncommand = 'old' # ours\nargs = []\ntool_timeout_sec = 90\n",
        "[mcp_servers.inkdex]\n# Why\ncommand = PROGRAM # ours\nargs = [\"serve\", BOOKS]\ntool_timeout_sec = 90\n",
    );
}

#[test]
fn every_way_to_spell_the_settings_takes_the_entry() {
    for (client, before, other) in [
        ("codex", "mcp_servers = { other = { command = 'x' } }", json!("x")),
        ("codex", "mcp_servers.other.command = 'x'", json!("x")),
        ("codex", "[mcp_servers]\nother = { command = 'x' }\ninkdex = { args = [] }", json!("x")),
        ("codex", "[mcp_servers.inkdex.env]\nA = 'b'", Value::Null),
        ("codex", "", Value::Null),
        ("cursor", r#"{"mcpServers":{"other":{"command":"x"}}}"#, json!("x")),
        ("cursor", " \n", Value::Null),
    ] {
        let sandbox = sandbox();
        sandbox.write("settings", before);
        setup(&sandbox, &[client, "books", "--write", "--file", "settings"]);
        let after = parsed(client, &sandbox.read("settings"));
        let servers = after.as_object().unwrap().values().next().unwrap();
        let mut expected = vec![json!("serve"), json!(sandbox.root.join("books"))];
        expected.extend((!before.contains("inkdex")).then(|| json!("--brief")));
        assert_eq!(servers["inkdex"]["args"], json!(expected), "{before}");
        assert_eq!(servers["other"]["command"], other, "{before}");
    }
}

#[test]
fn a_file_that_is_not_understood_is_left_alone() {
    let nested = "[".repeat(100_000);
    for (client, settings, cause) in [
        ("cursor", &b"{\n\"a\": 1\n\"b\": 2}"[..], "line 2"),
        ("cursor", b"{\"mcpServers\": {", "not valid JSON"),
        ("cursor", nested.as_bytes(), "not valid JSON"),
        ("cursor", b"[]", "keys with values"),
        ("cursor", b"{\"mcpServers\": [1]}", "\"mcpServers\""),
        ("cursor", b"{\"mcpServers\": {\"inkdex\": {\"url\": \"u\"}}}", "--name"),
        ("cursor", b"\xff\xfe{\0}\0", "UTF-8"),
        ("codex", b"a = 1\nb = \n", "line 2"),
        ("codex", b"[[mcp_servers]]\n", "\"mcp_servers\""),
        ("codex", b"[mcp_servers.inkdex]\nurl = 'u'", "--name"),
    ] {
        let sandbox = sandbox();
        sandbox.write("own/settings", settings);
        let output = sandbox.run(&["setup", client, "books", "--write", "--file", "own/settings"]);
        assert!(output.status == 1 && output.stderr.contains(cause), "{}", output.stderr);
        assert_eq!(fs::read(sandbox.root.join("own/settings")).unwrap(), settings);
        assert_eq!(names_in(&sandbox.root.join("own")), ["settings"]);
    }
}

#[test]
fn no_backup_is_overwritten_and_a_second_name_is_a_second_server() {
    let sandbox = sandbox();
    sandbox.write("settings", "{}");
    setup(&sandbox, &["cursor", "books", "--write", "--file", "settings"]);
    let first = sandbox.read("settings");
    setup(
        &sandbox,
        &["cursor", "notes", "--write", "--file", "settings", "--name", "my \"notes\""],
    );
    assert_eq!([sandbox.read("settings.bak"), sandbox.read("settings.2.bak")], ["{}", &first]);
    let servers = &parsed("cursor", &sandbox.read("settings"))["mcpServers"];
    assert_eq!(Vec::from_iter(servers.as_object().unwrap().keys()), ["inkdex", "my \"notes\""]);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_the_backup_is_as_private_as_the_file() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = sandbox();
    let at = |path| sandbox.root.join(path);
    let write = || sandbox.run(&["setup", "cursor", "books", "--write", "--file", "link"]).status;
    symlink("dotfiles/real", at("link")).unwrap();
    assert_eq!(write(), 1, "the link leads nowhere");
    sandbox.write("dotfiles/real", "{}");
    fs::set_permissions(at("link"), fs::Permissions::from_mode(0o440)).unwrap();
    assert_eq!(write(), 1, "the file is read-only");
    fs::set_permissions(at("link"), fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!(write(), 0);
    assert!(at("link").is_symlink() && sandbox.read("dotfiles/real").contains("inkdex"));
    assert_eq!(names_in(&at("dotfiles")), ["real"]);
    for file in ["link", "link.bak"] {
        assert_eq!(at(file).metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}

#[test]
fn options_and_variables_become_arguments() {
    let sandbox = sandbox();
    let odd = if cfg!(windows) { "书 'a' #1" } else { "书 \"a\" \\ #1" };
    sandbox.write(&format!("{odd}/SCHEMA.md"), "");
    let at = |path: &str| sandbox.root.join(path).into_os_string().into_string().unwrap();
    let schema = Path::new(odd).join("SCHEMA.md").into_os_string().into_string().unwrap();
    let mut command = sandbox.command(&["setup", "cursor", "--wiki", "crew=notes"]);
    command.args(["--shared-schema", &schema]);
    command.envs([("WRITING_MCP_ROOTS", odd), ("WIKI_AUTHOR", "-a b"), ("WIKI_INDEX_DB", "db")]);
    let vault = format!("crew={}", at("notes"));
    assert_eq!(
        printed_arguments(&Output::of(&mut command).stdout),
        json!([
            "serve",
            at(odd),
            "--wiki",
            vault,
            "--author=-a b",
            "--shared-schema",
            at(&schema),
            "--index-db",
            at("db"),
            "--brief"
        ])
    );
    assert_eq!(
        parsed("codex", &setup(&sandbox, &["codex", odd]))["mcp_servers"]["inkdex"]["args"][1],
        at(odd)
    );

    for (client, variable, file) in [
        ("codex", "CODEX_HOME", "moved/config.toml"),
        ("claude-code", "CLAUDE_CONFIG_DIR", "moved/.claude.json"),
        ("qoder", "QODER_CONFIG_DIR", "moved/settings.json"),
    ] {
        Output::of(sandbox.command(&["setup", client, "--write"]).env(variable, at("moved")));
        assert!(sandbox.read(file).contains("inkdex"));
    }
}

#[test]
fn the_place_for_indexes_joins_the_entrys_own_variables() {
    for (client, servers, before) in [
        ("cursor", "mcpServers", r#"{"mcpServers": {"inkdex": {"env": {"A": "b"}}}}"#),
        ("codex", "mcp_servers", "[mcp_servers.inkdex]\nenv = { A = 'b' }"),
        (
            "zed",
            "context_servers",
            r#"{"context_servers": {"inkdex": {"command": {"path": "x", "env": {"A": "b"}}}}}"#,
        ),
    ] {
        let sandbox = sandbox();
        sandbox.write("settings", before);
        let mut command = sandbox.command(&["setup", client, "--write", "--file", "settings"]);
        Output::of(command.env("INKDEX_INDEX_DIR", "indexes"));
        assert_eq!(
            parsed(client, &sandbox.read("settings"))[servers]["inkdex"]["env"],
            json!({"A": "b", "INKDEX_INDEX_DIR": sandbox.root.join("indexes")})
        );
    }
}

#[test]
fn the_default_root_is_this_folder_but_never_the_whole_home() {
    let sandbox = sandbox();
    assert_eq!(
        printed_arguments(&setup(&sandbox, &["cursor"])),
        json!(["serve", sandbox.root, "--brief"])
    );
    fs::create_dir(sandbox.home()).unwrap();
    for folder in sandbox.home().ancestors().take(2) {
        let run = |arguments| Output::of(sandbox.command(arguments).current_dir(folder));
        assert_eq!(printed_arguments(&run(&["setup", "cursor"]).stdout), json!(["serve"]));
        assert_eq!(run(&["setup", "cursor", "--write"]).status, 2);
    }
    assert!(names_in(&sandbox.home()).is_empty());
}

#[test]
fn a_server_that_would_not_start_is_not_set_up() {
    let sandbox = sandbox();
    for (arguments, code) in [
        (&["missing"][..], "ENOENT"),
        (&["--wiki", "notes/b.md"], "ENOENT"),
        (&["--wiki", "a=notes", "--wiki", "a=books"], "VAULT_NAME_TAKEN"),
        (&["--wiki", "notes", "--index-db", "notes/b.md/x/index.db"], "is no folder"),
    ] {
        let output = sandbox.run(&[&["setup", "cursor", "--write"], arguments].concat());
        assert!(output.status == 1 && output.stderr.contains(code), "{}", output.stderr);
    }
    assert!(!sandbox.home().exists());
}

#[test]
fn each_client_gets_an_entry_that_reaches_a_team_server() {
    let sandbox = sandbox();
    let header = crate::team::add_token(&sandbox, &["editor"]);
    let server = crate::team::start(&sandbox, &["books"]);
    let url = format!("http://127.0.0.1:{}", server.port);
    for (client, file, servers) in clients() {
        let mut command = sandbox.command(&["setup", client, "--url", &url, "--write"]);
        let output = Output::of(command.env("INKDEX_TOKEN", header.trim_start_matches("Bearer ")));
        if client == "claude-desktop" {
            assert!(output.status == 1 && output.stderr.contains("--url"), "{}", output.stderr);
            continue;
        }
        let written = parsed(client, &fs::read_to_string(sandbox.home().join(file)).unwrap());
        let entry = &written[servers]["inkdex"];
        let address = &entry[if client == "windsurf" { "serverUrl" } else { "url" }];
        assert_eq!(text(address), format!("{url}/mcp"));
        assert_eq!(entry["type"] == "http", ["claude-code", "vscode", "qoder"].contains(&client));
        let sent = &entry[if client == "codex" { "http_headers" } else { "headers" }];
        let reply =
            crate::team::call(&server, text(&sent["Authorization"]), "writing_resolve", json!({}));
        assert_eq!(reply["result"]["ok"], true, "{client}");
    }
}

#[test]
fn a_token_is_kept_private_and_goes_to_no_other_server() {
    let sandbox = sandbox();
    sandbox.write("mcp.json", "{}");
    let run = |more: &[&str]| {
        sandbox.run(&[&["setup", "cursor", "--file", "mcp.json", "--write"], more].concat())
    };
    assert_eq!(run(&["--url", "https://a.example.org", "--token", "one"]).status, 0);
    #[cfg(unix)]
    {
        let file = sandbox.root.join("mcp.json").metadata().unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file) & 0o777, 0o600);
    }
    assert_eq!(run(&["books", "--name", "mine"]).status, 0);
    let before = sandbox.read("mcp.json");
    for (more, status, cause) in [
        (&["--url", "https://b.example.org"][..], 1, "another server"),
        (&["--url", "https://a.example.org", "--name", "mine"], 1, "a local server"),
        (&["--url", "https://a.example.org", "--token", "${SECRET}"], 2, "token add"),
        (&["--url", "a.example.org"], 2, "https://"),
        (&["--url", "https://a.example.org", "books"], 2, "cannot be used"),
    ] {
        let output = run(more);
        assert!(output.status == status && output.stderr.contains(cause), "{}", output.stderr);
    }
    assert_eq!(sandbox.read("mcp.json"), before);
}
