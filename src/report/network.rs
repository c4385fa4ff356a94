//! A network on a circle, where no two labels can collide however dense it is.

use std::cmp::Reverse;
use std::f64::consts::TAU;

use maud::{Markup, html};

use super::page::shortened;

const RADIUS: f64 = 250.0;

pub struct Node {
    pub label: String,
    pub weight: u64,
    pub href: String,
}

pub struct Tie {
    pub between: [usize; 2],
    pub weight: u64,
    pub label: String,
    pub href: String,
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

pub fn draw(nodes: &[Node], ties: &[Tie]) -> Markup {
    let mut angles = vec![0.0; nodes.len()];
    for (seat, node) in seating(nodes, ties).into_iter().enumerate() {
        angles[node] = TAU * seat as f64 / nodes.len() as f64;
    }
    let point = |node: usize| (RADIUS * angles[node].cos(), RADIUS * angles[node].sin());
    let heaviest = nodes.iter().map(|node| node.weight).max().unwrap_or(0).max(1) as f64;
    let strongest = ties.iter().map(|tie| tie.weight).max().unwrap_or(0).max(4) as f64;
    let largest = (TAU * RADIUS / nodes.len() as f64 / 2.2).min(16.0);
    // Names as short as Chinese ones fit around the circle without being turned.
    let are_upright = nodes.len() <= 32 && nodes.iter().all(|node| node.label.chars().count() <= 4);
    html! {
        div.chart { svg.network viewBox=(if are_upright { "-430 -310 860 620" } else { "-430 -400 860 800" }) {
            @for tie in ties.iter().rev() {
                @let ((x1, y1), (x2, y2)) = (point(tie.between[0]), point(tie.between[1]));
                @let share = tie.weight as f64 / strongest;
                a href=(tie.href) {
                    title { (tie.label) }
                    path.tie d=(format!("M{x1:.0} {y1:.0}Q{:.0} {:.0} {x2:.0} {y2:.0}", (x1 + x2) / 4.0, (y1 + y2) / 4.0))
                        stroke-width=(format!("{:.1}", 0.8 + 7.0 * share)) opacity=(format!("{:.2}", 0.14 + 0.6 * share)) {}
                }
            }
            @for (index, node) in nodes.iter().enumerate() {
                @let is_left = angles[index].cos() < 0.0;
                @let (turn, side) = if is_left { (angles[index].to_degrees() - 180.0, -1.0) } else { (angles[index].to_degrees(), 1.0) };
                a href=(node.href) transform=(format!("rotate({turn:.1})")) {
                    title { (node.label) }
                    circle cx=(side * RADIUS) r=(format!("{:.1}", 3.0 + (largest - 3.0) * (node.weight as f64 / heaviest).sqrt())) {}
                    @if are_upright {
                        @let x = side * (RADIUS + 30.0 + 14.0 * angles[index].cos().abs()).round();
                        text text-anchor="middle" transform=(format!("translate({x} 0) rotate({:.1})", -turn)) { (node.label) }
                    } @else {
                        text.end[is_left] x=(side * (RADIUS + largest + 6.0).round()) { (shortened(&node.label, 18)) }
                    }
                }
            }
        } }
    }
}
