use std::io::{Read, Write};
use std::net::TcpStream;

use super::Console;

const ODD_COLUMNS: &[u8] = "nr;brødtekst;red;ki\nx1;Ferja er innstilt i dag.;Ingen ferje.;Ferja står.\n".as_bytes();

#[tokio::test]
async fn a_preview_imports_nothing_and_its_mapping_can_be_corrected() {
    let mut console = Console::new(1).await;
    let preview = console.upload(&[("odd.csv", ODD_COLUMNS)]).await;
    assert_eq!(preview.texts(".card tbody th"), ["nr", "brødtekst", "red", "ki"]);
    let mut form = vec![
        ("role/odd.csv/nr", "article_id"),
        ("role/odd.csv/brødtekst", "article"),
        ("role/odd.csv/red", "system_summary"),
        ("role/odd.csv/ki", "system_summary"),
        ("language", "Nynorsk"),
        ("import", "on"),
    ];
    let asking = console.organiser.post(preview.url.as_str(), &form).await;
    assert_eq!((asking.status, asking.texts("select[required]").len()), (422, 2));
    form.extend([("kind/red", "human"), ("kind/ki", "")]);
    assert_eq!(console.organiser.post(preview.url.as_str(), &form).await.status, 422, "no kind is guessed");
    assert_eq!(console.summaries(&[]).len(), 2);

    form.last_mut().unwrap().1 = "model";
    let done = console.organiser.post(preview.url.as_str(), &form).await;
    assert_eq!(done.text(".lead"), "Added 1 article and 2 summaries.");
    let rows = console.summaries(&["article_id", "system", "kind", "language"]);
    assert_eq!(rows[2..], [["x1", "ki", "model", "nn"], ["x1", "red", "human", "nn"]]);
    assert_eq!(console.organiser.post(preview.url.as_str(), &form).await.status, 404);
}

#[tokio::test]
async fn a_large_upload_arrives_whole_at_another_server() {
    let mut console = Console::new(1).await;
    let article = "Blåbær. ".repeat(1000) + "Slutt.";
    let rows = (0..400).map(|n| format!("x{n},{n} {article},kari,human,Kort {n}.\n"));
    let table = format!("article_id,article,system,kind,summary\n{}", String::from_iter(rows));
    let short = b"article_id,article,system,kind,summary\ny,Siste.,kari,human,Kort.";
    let preview = console.upload(&[("large.csv", table.as_bytes()), ("../short.csv", short)]).await;
    let second = console.product.serve();
    let done = console.organiser.post(&format!("{}{}", second.url, preview.url.path()), &[("import", "on")]).await;
    assert_eq!(done.text(".lead"), "Added 401 articles and 401 summaries.");
    assert_eq!(console.summaries(&["article"]).iter().filter(|row| row[0].ends_with(&article)).count(), 400);
}

#[tokio::test]
async fn line_aligned_files_of_any_name_get_their_roles_in_the_preview() {
    let mut console = Console::new(1).await;
    let preview = console.upload(&[("saker.txt", b"En sak.\nEn til.\n"), ("kari.txt", b"Sak.\nTil.\n")]).await;
    let selects = preview.attributes(".card select", "name");
    let form = [(&*selects[0], "article"), (&selects[1], "human_summary"), ("import", "on")];
    let done = console.organiser.post(preview.url.as_str(), &form).await;
    assert_eq!(done.text(".lead"), "Added 2 articles and 2 summaries.");
}

#[tokio::test]
async fn a_legacy_encoding_is_refused_until_it_is_named() {
    let mut console = Console::new(1).await;
    let preview = console
        .upload(&[("old.csv", b"article_id,article,system,kind,summary\nx,Bl\xe5.,kari,human,Bl\xe5tt.\n")])
        .await;
    assert!(preview.text(".problems").contains("encoding"));
    let mistyped = console.organiser.post(preview.url.as_str(), &[("encoding", "vindu")]).await;
    assert!(mistyped.text(".problems").contains("vindu"));
    console.organiser.post(preview.url.as_str(), &[("encoding", "windows-1252"), ("import", "on")]).await;
    assert_eq!(console.summaries(&["summary"])[0], ["Blått."]);
}

#[tokio::test]
async fn an_upload_past_the_limit_is_refused_before_it_is_sent() {
    let console = Console::new(1).await;
    let mut connection = TcpStream::connect(console.server.url.trim_start_matches("http://")).unwrap();
    let (session, length) = (&console.organiser.cookies["organiser"], blindpair_formats::MAX_FILE_BYTES + 1);
    let head = format!(
        "POST /studies/sample/files HTTP/1.1\r\nHost: localhost\r\nCookie: organiser={session}\r\n\
         Content-Type: multipart/form-data; boundary=x\r\nContent-Length: {length}\r\n\r\n"
    );
    connection.write_all(head.as_bytes()).unwrap();
    let mut answer = [0; 12];
    connection.read_exact(&mut answer).unwrap();
    assert_eq!(&answer, b"HTTP/1.1 413");
}

#[tokio::test]
async fn a_download_is_the_commands_export() {
    let mut console = Console::new(3).await;
    for table in ["summaries", "votes", "scores", "tallies"] {
        let download = console.get(&format!("/export/{table}/jsonl")).await;
        assert_eq!(download.html, console.product.run(&["export", "sample", table, "--format", "jsonl"]));
        assert_eq!(download.headers["content-disposition"], format!("attachment; filename=\"{table}.jsonl\""));
    }
}
