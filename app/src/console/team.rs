//! Who organises a study.

use blindpair_domain::console::{Frame, Team};
use leptos::prelude::*;

use super::parts::{Action, Field, NewLink, Table, head};
use super::{StudyPage, Tab};

#[component]
pub fn TeamPage(frame: Frame, team: Team, new_link: Option<String>) -> impl IntoView {
    let (path, is_owner) = (format!("{}/team", frame.path), frame.organiser == team.owner);
    let removal = |label, field: &'static str, value: String, subject: String| {
        let action = format!("{path}/remove");
        is_owner.then(|| view! { <Action action label subject><input type="hidden" name=field value=value /></Action> })
    };
    let colleagues = team.colleagues.into_iter().map(|name| {
        let action = removal("Remove", "colleague", name.clone(), name.clone());
        (name, "Colleague", action)
    });
    let invited = team.invitations.into_iter().map(|invitation| {
        let action = removal("Withdraw", "invitation", invitation.id.to_string(), invitation.note.clone());
        (invitation.note, "Invited", action)
    });
    let rows = [(team.owner, "Owner", None)].into_iter().chain(colleagues).chain(invited);
    let rows = rows.map(|(name, role, action)| view! { <tr><td>{name}</td><td>{role}</td><td>{action}</td></tr> });
    let rows = rows.collect_view();
    view! {
        <StudyPage frame tab=Tab::Team>
            <p class="lead">"Only these people can see this study."</p>
            {new_link.map(|link| view! { <NewLink about="Send this link to your colleague. It works once, within a week." link /> })}
            <Table label="Team">{head(&["Name", "Role", "_Action"])} <tbody>{rows}</tbody></Table>
            {is_owner.then(|| view! {
                <h2>"Invite a colleague"</h2>
                <p>"A colleague can do all that you can here, except change the team and delete the study."</p>
                <form method="post" action=path class="row">
                    <Field label="Who it is for"><input name="note" required maxlength="100" /></Field>
                    <button class="primary">"Make invitation link"</button>
                </form>
            })}
        </StudyPage>
    }
    .into_any()
}
