use kubewire::Rollout;
use kubewire::api::apps::v1::{DaemonSet, Deployment, StatefulSet};
use serde_json::{Value, json};

use crate::run::{compare, read};

#[test]
#[ignore = "needs Go"]
fn rollouts_are_kubectls() {
    compare(&["complete", "in progress", "failed", "manual"], |run| {
        let rng = &mut run.rng;
        let kind = rng.choice(["Deployment", "DaemonSet", "StatefulSet"]).unwrap();
        let mut count = || {
            rng.choice([json!(2), json!(2), json!(2), json!(2), json!(1), json!(3), Value::Null])
                .unwrap()
        };
        let mut object = json!({"apiVersion": "apps/v1", "kind": kind, "metadata": {"generation": count()}, "spec": {"replicas": count()}});
        for name in [
            "observedGeneration",
            "replicas",
            "updatedReplicas",
            "readyReplicas",
            "availableReplicas",
            "desiredNumberScheduled",
            "updatedNumberScheduled",
            "numberAvailable",
        ] {
            object["status"][name] = count();
        }
        let rolling =
            rng.choice([Value::Null, json!({}), json!({"partition": 0}), json!({"partition": 1})]);
        let type_ = rng.choice(["RollingUpdate", "RollingUpdate", "RollingUpdate", "OnDelete"]);
        object["spec"]["updateStrategy"] = json!({"type": type_, "rollingUpdate": rolling});
        object["status"]["currentRevision"] = json!(rng.choice(["", "a"]));
        let reason =
            rng.choice(["ReplicaSetUpdated", "NewReplicaSetAvailable", "ProgressDeadlineExceeded"]);
        object["status"]["conditions"] =
            json!([{"type": rng.choice(["Progressing", "Available"]), "reason": reason}]);
        let rollout = match kind {
            "Deployment" => read::<Deployment>(&object).rollout(),
            "DaemonSet" => read::<DaemonSet>(&object).rollout(),
            _ => read::<StatefulSet>(&object).rollout(),
        };
        let (outcome, is_done, is_error) = match rollout {
            Rollout::Complete => ("complete", true, false),
            Rollout::InProgress(_) => ("in progress", false, false),
            Rollout::Failed(_) => ("failed", false, true),
            Rollout::Manual => ("manual", true, true),
        };
        let reply = run.ask(json!({"op": "rollout", "object": object})).unwrap();
        run.agree(json!([is_done, is_error]), json!([reply["done"], reply["fails"]]));
        run.count(outcome);
    });
}
