//! Lets every chapter argument be a label, such as `Chapter 23`, as well as a position.

use rmcp::model::JsonObject;
use serde_json::Value;

use crate::call::Call;
use crate::failure::Failure;

const CHAPTER_ARGUMENTS: [&str; 2] = ["targetChapter", "untilChapter"];
const MOST_LABEL_BYTES: usize = 512;

/// Puts the position of its chapter in place of each label among `arguments`.
pub(crate) fn resolve(call: &Call, arguments: &mut JsonObject) -> Result<(), Failure> {
    for name in CHAPTER_ARGUMENTS {
        let text = |name: &str| arguments.get(name).and_then(Value::as_str);
        let is_label =
            |text: &&str| text.contains(char::is_alphabetic) && text.len() <= MOST_LABEL_BYTES;
        if let (Some(label), Some(work)) = (text(name).filter(is_label), text("workRef")) {
            let position = call.library().work(work)?.position_of(label, text("path"), call)?;
            arguments.insert(name.into(), position.into());
        }
    }
    Ok(())
}
