//! A network on a circle, where no two labels can collide however dense it is, and its ties as a list.

use std::cmp::Reverse;
use std::f64::consts::TAU;

use maud::{Markup, html};

use super::page::{Page, PanelId, bar, columns, grouped};

/// Lengths are in pixels of a drawing that has all the room it wants.
const RADIUS: f64 = 250.0;
/// The width of a column of a label, and the width at which a label wraps.
const COLUMN: f64 = 7.5;
const WIDEST_LABEL: f64 = 230.0;

/// A person or a note.
pub struct Node {
    pub label: String,
    pub weight: u64,
    pub panel: PanelId,
}

/// A line between two nodes, which it gives by their indexes.
pub struct Tie {
    pub between: [usize; 2],
    pub weight: u64,
    pub label: String,
    pub panel: PanelId,
}

/// The nodes in an order that keeps the closely tied together: each goes beside the nearer end of a chain.
fn seating(nodes: &[Node], ties: &[Tie]) -> Vec<usize> {
    let mut strength = vec![vec![0; nodes.len()]; nodes.len()];
    for &Tie { between: [one, other], weight, .. } in ties {
        (strength[one][other], strength[other][one]) = (weight, weight);
    }
    let totals: Vec<u64> = strength.iter().map(|row| row.iter().sum()).collect();
    let (mut seated, mut waiting): (Vec<usize>, Vec<usize>) =
        (0..nodes.len()).partition(|&node| node == 0);
    while !waiting.is_empty() {
        let pull = |node: usize, at_start: bool| {
            let neighbours = (0..seated.len().min(3))
                .map(|step| (seated[if at_start { step } else { seated.len() - 1 - step }], step));
            neighbours
                .map(|(other, step)| (1_000 * strength[node][other] / totals[node].max(1)) >> step)
                .sum::<u64>()
        };
        let choices = (0..waiting.len()).flat_map(|at| [(at, false), (at, true)]);
        let Some((at, at_start)) =
            choices.min_by_key(|&(at, at_start)| Reverse(pull(waiting[at], at_start)))
        else {
            break;
        };
        seated.insert(if at_start { 0 } else { seated.len() }, waiting.remove(at));
    }
    seated
}

/// The drawing, which a narrow screen leaves out, and the list. `ties` has the strongest first, and
/// `joint` stands between the two names of each.
pub fn draw(page: &Page, nodes: &[Node], ties: &[Tie], joint: &str) -> Markup {
    let strongest = ties.first().map_or(0, |tie| tie.weight as usize);
    let table = |ties: &[Tie]| {
        html! { table.counts { @for tie in ties { tr {
            @let [one, other] = tie.between.map(|node| &nodes[node].label);
            td { button.link popovertarget=(tie.panel) { (one) (joint) (other) } }
            td { (grouped(tie.weight)) }
            td { (bar(tie.weight as usize, strongest)) }
        } } } }
    };
    html! { div.wide { (page.skippable(circle(nodes, ties))) } (page.folded(ties, table)) }
}

fn circle(nodes: &[Node], ties: &[Tie]) -> Markup {
    let mut angles = vec![0.0; nodes.len()];
    for (seat, node) in seating(nodes, ties).into_iter().enumerate() {
        angles[node] = TAU * seat as f64 / nodes.len() as f64;
    }
    let point = |node: usize| (RADIUS * angles[node].cos(), RADIUS * angles[node].sin());
    let heaviest = nodes.iter().map(|node| node.weight).max().unwrap_or(0).max(1) as f64;
    let strongest = ties.iter().map(|tie| tie.weight).max().unwrap_or(0).max(4) as f64;
    let longest = nodes.iter().map(|node| columns(&node.label)).max().unwrap_or(0);
    let label = (COLUMN * longest as f64).min(WIDEST_LABEL).round();
    // Names as short as Chinese ones fit around the circle without being turned.
    let are_upright = nodes.len() <= 32 && longest <= 8;
    let half = RADIUS + 24.0 + label;
    let view_box = format!("-{half} -{half} {0} {0}", 2.0 * half);
    html! {
        div.network.upright[are_upright] style={ "--size:" (2.0 * half) ";--radius:" (RADIUS) ";--label:" (label) } {
            // Only a button can open a panel, so each line is drawn in one. The list serves the keyboard.
            @for tie in ties.iter().rev() {
                @let ((x1, y1), (x2, y2)) = (point(tie.between[0]), point(tie.between[1]));
                @let share = tie.weight as f64 / strongest;
                button.tie popovertarget=(tie.panel) title=(tie.label) tabindex="-1" aria-hidden="true" {
                    svg viewBox=(view_box) {
                        path d=(format!("M{x1:.0} {y1:.0}Q{:.0} {:.0} {x2:.0} {y2:.0}", (x1 + x2) / 4.0, (y1 + y2) / 4.0))
                            stroke-width=(format!("{:.1}", 0.8 + 7.0 * share)) opacity=(format!("{:.2}", 0.14 + 0.6 * share)) {}
                    }
                }
            }
            @for (node, angle) in nodes.iter().zip(&angles) {
                @let is_left = angle.cos() < 0.0;
                @let turn = angle.to_degrees() - if is_left { 180.0 } else { 0.0 };
                @let dot = 6.0 + 22.0 * (node.weight as f64 / heaviest).sqrt();
                button.node.left[is_left] popovertarget=(node.panel) style=(format!("--turn:{turn:.1}deg;--dot:{dot:.0}")) {
                    span { (node.label) }
                }
            }
        }
    }
}
