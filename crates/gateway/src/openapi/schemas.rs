//! JSON Schemas for protobuf's JSON mapping.

use prost_reflect::{EnumDescriptor, FieldDescriptor, FileDescriptor, Kind, MessageDescriptor};
use serde_json::{Map, Value, json};
use turnstone_rpc::catalog::DESCRIPTORS;

pub const ERROR: &str = "Error";

pub fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}

/// The comment above the element at `path`, on one line.
pub fn comment(file: &FileDescriptor, path: &[i32]) -> String {
    let source = &file.file_descriptor_proto().source_code_info;
    let mut places = source.iter().flat_map(|source| &source.location);
    let text = places
        .find(|place| place.path == path)
        .map_or("", |place| place.leading_comments());
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn of_package(package: &str) -> Map<String, Value> {
    let messages = DESCRIPTORS
        .all_messages()
        .filter(|each| each.package_name() == package);
    let enums = DESCRIPTORS
        .all_enums()
        .filter(|each| each.package_name() == package);
    let messages = messages.map(|each| (each.name().to_owned(), of_message(&each)));
    let enums = enums.map(|each| (each.name().to_owned(), of_enum(&each)));
    messages
        .chain(enums)
        .chain([(ERROR.into(), of_error())])
        .collect()
}

fn of_message(message: &MessageDescriptor) -> Value {
    let fields = message
        .fields()
        .map(|field| (field.json_name().to_owned(), of_field(&field)));
    json!({
        "type": "object",
        "description": comment(&message.parent_file(), message.path()),
        "properties": fields.collect::<Map<_, _>>(),
    })
}

fn of_field(field: &FieldDescriptor) -> Value {
    let mut schema = of_kind(field.kind());
    if field.is_list() {
        schema = json!({ "type": "array", "items": schema });
    }
    let mut description = comment(&field.parent_file(), field.path());
    if let Some(oneof) = field
        .containing_oneof()
        .filter(|oneof| oneof.fields().len() > 1)
    {
        let names: Vec<_> = oneof
            .fields()
            .map(|each| each.json_name().to_owned())
            .collect();
        description += &format!(" Only one of these is set: {}.", names.join(", "));
    }
    if !description.is_empty() {
        schema["description"] = description.trim().into();
    }
    schema
}

fn of_kind(kind: Kind) -> Value {
    match kind {
        Kind::Bool => json!({ "type": "boolean" }),
        Kind::String => json!({ "type": "string" }),
        Kind::Bytes => json!({ "type": "string", "contentEncoding": "base64" }),
        Kind::Double | Kind::Float => json!({ "type": "number" }),
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => {
            json!({ "type": "integer", "format": "int32" })
        }
        Kind::Uint32 | Kind::Fixed32 => json!({ "type": "integer", "minimum": 0 }),
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 | Kind::Uint64 | Kind::Fixed64 => {
            json!({ "type": "string", "pattern": "^-?[0-9]+$" })
        }
        Kind::Enum(values) => reference(values.name()),
        Kind::Message(message) => match message.full_name() {
            "google.protobuf.Timestamp" => json!({ "type": "string", "format": "date-time" }),
            "google.protobuf.FieldMask" => {
                json!({ "type": "string", "examples": ["name,accentColor"] })
            }
            "google.protobuf.Duration" => {
                json!({ "type": "string", "pattern": r"^-?[0-9]+(\.[0-9]{1,9})?s$", "examples": ["300s"] })
            }
            _ => reference(message.name()),
        },
    }
}

fn of_enum(values: &EnumDescriptor) -> Value {
    let file = values.parent_file();
    let mut description = comment(&file, values.path());
    for value in values.values() {
        let meaning = comment(&file, value.path());
        if !meaning.is_empty() {
            description += &format!("\n- `{}`: {meaning}", value.name());
        }
    }
    let names: Vec<_> = values
        .values()
        .map(|value| value.name().to_owned())
        .collect();
    json!({ "type": "string", "description": description, "enum": names })
}

fn of_error() -> Value {
    let text = json!({ "type": "string" });
    let debug = json!({
        "type": "object",
        "properties": {
            "reason": { "type": "string", "description": "An ErrorReason, without `ERROR_REASON_`." },
            "retryDelay": text,
        },
    });
    let detail =
        json!({ "type": "object", "properties": { "type": text, "value": text, "debug": debug } });
    json!({
        "type": "object",
        "description": "Branch on the reason in its first detail, and show the message to the player.",
        "required": ["code", "message"],
        "properties": { "code": text, "message": text, "details": { "type": "array", "items": detail } },
    })
}
