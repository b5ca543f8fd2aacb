use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::{Format, MediaType, Object};

use crate::client::{eventually, get, get_both, manifest, new_namespace, request, send};
use crate::support::assert_same_bytes;

const DEFINITIONS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

const DEFINITION: &str = "
metadata: {name: cats.GROUP}
spec:
  group: GROUP
  scope: Namespaced
  names: {plural: cats, kind: Cat}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-validations: [{rule: self.lives > 0, message: '<none> left'}]
            properties:
              lives: {type: integer, default: 9, minimum: 0, maximum: 9}
              weight: {type: number, multipleOf: 0.25}
              mood: {type: string, enum: [calm, 'no']}
              toys: {type: array, items: {type: string}}
              tags: {type: object, additionalProperties: {x-kubernetes-int-or-string: true}}
";

#[test]
#[ignore = "needs scripts/live"]
fn live_a_definition_in_protobuf_serves_custom_resources() {
    let namespace = new_namespace("cats");
    let group = format!("{namespace}.example.com");
    let definition: CustomResourceDefinition = manifest(&DEFINITION.replace("GROUP", &group));
    send("POST", DEFINITIONS, &definition);

    let path = format!("{DEFINITIONS}/cats.{group}");
    eventually("the definition to be established", || {
        let conditions = get(&path).send().read::<CustomResourceDefinition>().status.conditions;
        conditions.into_iter().find(|it| it.type_ == "Established" && it.status == "True")
    });
    assert_eq!(get_both::<CustomResourceDefinition>(&path).spec.versions, definition.spec.versions);

    let cats = format!("/apis/{group}/v1/namespaces/{namespace}/cats");
    eventually("the resource", || {
        (get(&cats).accept(Format::Json).send().code == 200).then_some(())
    });
    for (name, format) in [("json", Format::Json), ("yaml", Format::Yaml), ("cbor", Format::Cbor)] {
        let cat: Object = manifest(&format!(
            "{{apiVersion: {group}/v1, kind: Cat, metadata: {{name: {name}}},
              spec: {{weight: 4.25, mood: 'no', toys: [é], tags: {{a: 1, b: '1'}}}}}}"
        ));
        let made: Object = request("POST", &cats).body(format, &cat).accept(format).send().read();
        assert_eq!(made.metadata().unwrap().name, name);

        let accept = MediaType::accept([Format::Protobuf, Format::Json]);
        let served = get(&format!("{cats}/{name}")).accept_header(&accept).send();
        let mut json = Vec::new();
        kubewire::json::to_writer(&mut json, &made).unwrap();
        assert_same_bytes(&json, &served.body, format);
        let spec =
            r#""spec":{"lives":9,"mood":"no","tags":{"a":1,"b":"1"},"toys":["é"],"weight":4.25}"#;
        assert!(String::from_utf8(json).unwrap().contains(spec));
    }
}
