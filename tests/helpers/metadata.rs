use kubewire::HasMetadata;
use kubewire::api::apps::v1::Deployment;
use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{Node, ObjectReference, Pod};
use kubewire::api::meta::v1::{ObjectMeta, OwnerReference};
use serde_json::{Value, json};

use crate::run::{Run, compare, read};
use crate::shapes::{KEEP, any, pick, sample};

fn identity() -> Value {
    json!({
        KEEP: ["name"],
        "name": any(&["a", "b"]),
        "namespace": any(&["shop", "shop", "shop", "other"]),
        "uid": any(&["1", "2"]),
        "resourceVersion": "7",
    })
}

fn controllers(metadata: &ObjectMeta) -> usize {
    metadata.owner_references.iter().filter(|owner| owner.controller == Some(true)).count()
}

#[test]
#[ignore = "needs Go"]
fn oracle_finalizers() {
    let names = ["a", "A", "example.com/a", "b", ""];
    let shape = json!({KEEP: ["finalizers"], "finalizers": [any(&names)]});
    compare(&["has: true", "has: false"], |run| {
        let (metadata, name) = (sample(&mut run.rng, &shape), *pick(&mut run.rng, &names));
        let go = run.ask(json!({"op": "finalizers", "metadata": metadata, "finalizer": name}));
        let (go, metadata) = (go.unwrap(), read::<ObjectMeta>(&metadata));
        run.agree_on("has", metadata.has_finalizer(name), &go);
        let [mut after_add, mut after_remove] = [metadata.clone(), metadata];
        run.agree_on("added", after_add.add_finalizer(name), &go);
        run.agree_on("removed", after_remove.remove_finalizer(name), &go);
        run.agree([after_add, after_remove], [read(&go["afterAdd"]), read(&go["afterRemove"])]);
    });
}

#[test]
#[ignore = "needs Go"]
fn oracle_owners() {
    const TWO: &str = "differs: Go makes a second controller";
    let versions = ["apps/v1", "apps/v1", "apps/v2", "v1", "example.com/v1"];
    let mut shape = identity();
    shape["ownerReferences"] = json!([{
        KEEP: ["uid", "apiVersion", "kind", "name"],
        "apiVersion": any(&[&versions[..], &["", "/", "/v1", "apps/", "apps/v1/x"]].concat()),
        "kind": any(&["App", "App", "App", "Job"]),
        "name": any(&["a", "a", "b"]),
        "uid": any(&["1", "2", "3", "4"]),
        "controller": any(&[true, false]),
        "blockOwnerDeletion": any(&[true, false]),
    }]);
    compare(&["added", "replaced", "refused: namespace", "refused: controller"], |run| {
        let metadata = sample(&mut run.rng, &shape);
        let (version, identity) =
            (pick(&mut run.rng, &versions), sample(&mut run.rng, &identity()));
        let owner = json!({"apiVersion": version, "kind": "App", "metadata": identity});
        let go = run.ask(json!({"op": "set_controller", "metadata": metadata, "owner": owner}));
        let (go, before) = (go.unwrap(), read::<ObjectMeta>(&metadata));
        let controller = go["controller"].is_object().then(|| read(&go["controller"]));
        run.agree(before.controller().cloned(), controller);

        let owner = ObjectReference {
            api_version: (*version).into(),
            kind: "App".into(),
            ..read(&identity)
        };
        let (mut after, gos) = (before.clone(), read::<ObjectMeta>(&go["after"]));
        let result = after.set_controller(owner);
        run.agree(Some(result.is_ok()), go["accepted"].as_bool());
        if controllers(&before) > 0 && controllers(&gos) > controllers(&before) {
            run.agree(controllers(&after), controllers(&before));
            return run.count(TWO);
        }
        run.count(match result {
            Ok(()) if after.owner_references.len() > before.owner_references.len() => "added",
            Ok(()) => "replaced",
            Err(error) if error.to_string().contains("namespace") => "refused: namespace",
            Err(_) => "refused: controller",
        });
        run.agree(after, gos);
    });
}

#[test]
#[ignore = "needs Go"]
fn oracle_references() {
    fn case<T: HasMetadata>(run: &mut Run) {
        let object: T = read(&json!({"metadata": sample(&mut run.rng, &identity())}));
        let go = run.ask(json!({"op": "reference", "object": object})).unwrap();
        run.agree(ObjectReference::from(&object), read(&go));
        run.count(T::KIND);
    }
    compare(&["Pod", "Node", "Job", "Deployment"], |run| {
        pick(&mut run.rng, &[case::<Pod>, case::<Node>, case::<Job>, case::<Deployment>])(run);
    });
}

#[test]
fn an_owner_in_another_namespace_is_refused() {
    let owner: Pod = read(&json!({"metadata": {"name": "web", "namespace": "shop"}}));
    for (namespace, place) in [("", "has no namespace"), ("bank", r#"is in "bank""#)] {
        let mut metadata = ObjectMeta { namespace: namespace.into(), ..Default::default() };
        assert_eq!(
            metadata.set_controller(&owner).unwrap_err().to_string(),
            format!(r#"an owner in the namespace "shop" cannot own an object that {place}"#),
        );
        assert_eq!(metadata.owner_references, []);
    }
}

#[test]
fn an_owner_that_is_named_twice_controls_once() {
    let node = |uid, controller| -> OwnerReference {
        read(
            &json!({"apiVersion": "v1", "kind": "Node", "name": "n", "uid": uid, "controller": controller}),
        )
    };
    let owner_references = vec![node("1", false), node("2", true)];
    let mut metadata = ObjectMeta { owner_references, ..Default::default() };
    metadata
        .set_controller(&read::<Node>(&json!({"metadata": {"name": "n", "uid": "3"}})))
        .unwrap();
    assert_eq!(metadata.owner_references[0], node("1", false));
    assert_eq!(metadata.controller().unwrap().uid, "3");
}
