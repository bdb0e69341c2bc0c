//! The manifests, judged by a real kube-apiserver. No pod runs, so their processes are run locally.

use std::{
    fs,
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;
use turnstone_test_stores::{Process, free_port, run};

use super::deployed::{Replica, play_through};
use crate::harness::eventually;

cluster_tests!(the_manifests_are_accepted_hang_together_and_play_a_game);

const MANIFESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../deploy/kubernetes");

struct ApiServer {
    _processes: [Process; 2],
    folder: TempDir,
    port: u16,
}

impl ApiServer {
    async fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let [port, etcd_port, peer_port] = [(); 3].map(|()| free_port());
        let command = |line: String| {
            let mut words = line.split_whitespace();
            let mut command = Command::new(words.next().unwrap());
            command
                .args(words)
                .current_dir(&folder)
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            command
        };
        let key = "-newkey rsa:2048 -nodes -keyout tls.key -addext subjectAltName=IP:127.0.0.1";
        run(&mut command(format!(
            "openssl req -x509 -subj /CN=localhost -out tls.crt {key}"
        )));
        fs::write(
            folder.path().join("tokens"),
            "test,admin,1,system:masters\n",
        )
        .unwrap();
        let etcd = format!("http://127.0.0.1:{etcd_port}");
        let _processes = [
            format!("etcd --data-dir=etcd --listen-client-urls={etcd} --advertise-client-urls={etcd} --listen-peer-urls=http://127.0.0.1:{peer_port}"),
            format!(
                "kube-apiserver --etcd-servers={etcd} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 \
                 --secure-port={port} --tls-cert-file=tls.crt --tls-private-key-file=tls.key --token-auth-file=tokens \
                 --service-account-key-file=tls.crt --service-account-signing-key-file=tls.key \
                 --service-account-issuer=test --endpoint-reconciler-type=none --disable-admission-plugins=ServiceAccount"
            ),
        ]
        .map(|line| Process::spawn(&mut command(line)));
        let server = Self {
            _processes,
            folder,
            port,
        };
        let is_ready = || {
            server
                .kubectl()
                .args(["get", "--raw=/readyz"])
                .output()
                .unwrap()
                .status
                .success()
        };
        eventually("the API server is ready", async || is_ready().then_some(())).await;
        server
    }

    fn kubectl(&self) -> Command {
        let mut kubectl = Command::new("kubectl");
        kubectl
            .current_dir(&self.folder)
            .env("HOME", self.folder.path())
            .env_remove("KUBECONFIG");
        kubectl.args([
            &format!("--server=https://127.0.0.1:{}", self.port),
            "--certificate-authority=tls.crt",
            "--token=test",
        ]);
        kubectl
    }

    /// A dry run of a kustomization, in which a Pod Security warning is an error.
    fn apply(&self, kustomization: &Value) -> Command {
        fs::write(
            self.folder.path().join("kustomization.yaml"),
            kustomization.to_string(),
        )
        .unwrap();
        let mut apply = self.kubectl();
        apply.args([
            "apply",
            "-k",
            ".",
            "--dry-run=server",
            "--validate=strict",
            "--warnings-as-errors",
            "--output=json",
        ]);
        apply
    }
}

async fn the_manifests_are_accepted_hang_together_and_play_a_game() {
    let server = ApiServer::start().await;
    std::os::unix::fs::symlink(MANIFESTS, server.folder.path().join("ours")).unwrap();
    run(server
        .kubectl()
        .args(["apply", "-f", "ours/base/namespace.yaml"]));

    let privileged = r#"[{"op": "remove", "path": "/spec/template/spec/securityContext"}]"#;
    let unsafe_pods = json!({ "resources": ["ours/base"], "patches": [{ "target": { "kind": "Deployment" }, "patch": privileged }] });
    let refusal = server.apply(&unsafe_pods).output().unwrap();
    assert!(
        !refusal.status.success()
            && String::from_utf8_lossy(&refusal.stderr).contains("PodSecurity")
    );

    for (kustomization, autoscaler_metrics) in [
        (json!({ "resources": ["ours/overlays/trial"] }), 1),
        (
            json!({ "resources": ["ours/overlays/managed"], "components": ["ours/components/queue-wait"] }),
            2,
        ),
    ] {
        let objects =
            Objects(serde_json::from_str(&run(&mut server.apply(&kustomization))).unwrap());
        assert_eq!(objects.of_kind("Secret").count(), 0);
        let autoscaler = &objects.named("HorizontalPodAutoscaler", "matchmaking")["spec"];
        assert_eq!(list(&autoscaler["metrics"]).len(), autoscaler_metrics);
        objects.named("Deployment", text(&autoscaler["scaleTargetRef"]["name"]));
        for ingress in objects.of_kind("Ingress") {
            objects.named(
                "Service",
                text(
                    &ingress["spec"]["rules"][0]["http"]["paths"][0]["backend"]["service"]["name"],
                ),
            );
        }
        play_through(
            objects
                .of_kind("Deployment")
                .map(|deployment| objects.check_and_read(deployment))
                .collect(),
        )
        .await;
    }
}

fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is no text"))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

struct Objects(Value);

impl Objects {
    fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Value> {
        list(&self.0["items"])
            .iter()
            .filter(move |object| object["kind"] == kind)
    }

    fn named(&self, kind: &'static str, name: &str) -> &Value {
        self.of_kind(kind)
            .find(|object| object["metadata"]["name"] == name)
            .unwrap_or_else(|| panic!("no {kind} {name}"))
    }

    /// Checks the references that the API server does not follow.
    fn check_and_read(&self, deployment: &Value) -> Replica {
        let name = text(&deployment["metadata"]["name"]);
        let labels = &deployment["spec"]["selector"]["matchLabels"];
        let service = &self.named("Service", name)["spec"];
        assert_eq!(
            (&service["selector"], text(&service["clusterIP"])),
            (labels, "None")
        );
        assert_eq!(
            &self.named("PodDisruptionBudget", name)["spec"]["selector"]["matchLabels"],
            labels
        );
        assert_eq!(
            &self.named("NetworkPolicy", name)["spec"]["podSelector"]["matchLabels"],
            labels
        );

        let container = &deployment["spec"]["template"]["spec"]["containers"][0];
        assert_eq!(
            container["readinessProbe"]["grpc"],
            json!({ "port": 8080, "service": "" })
        );
        assert_eq!(
            container["livenessProbe"]["grpc"],
            json!({ "port": 8080, "service": "liveness" })
        );
        let arguments: Vec<_> = list(&container["args"])
            .iter()
            .map(|argument| text(argument).to_owned())
            .collect();
        for peer in arguments
            .iter()
            .filter_map(|argument| argument.strip_prefix("--peer=")?.split('=').next())
        {
            let admitted =
                &self.named("NetworkPolicy", peer)["spec"]["ingress"][0]["from"][0]["podSelector"];
            assert!(
                list(&admitted["matchExpressions"][0]["values"]).contains(&json!(name)),
                "{name} may not call {peer}"
            );
        }

        let settings = &self.named(
            "ConfigMap",
            text(&container["envFrom"][0]["configMapRef"]["name"]),
        )["data"];
        let settings = settings
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, value)| (name.as_str(), text(value)));
        let secrets = list(&container["env"]).iter().map(|variable| {
            let stand_in = match text(&variable["valueFrom"]["secretKeyRef"]["key"]) {
                "cluster-secret" => crate::harness::SECRET,
                "database-url" => "postgres://",
                "redis-url" => "redis://",
                "smtp-url" => "smtp://127.0.0.1:1",
                "oidc-client-secret" => "unused",
                other => panic!("the operator is not told to make {other}"),
            };
            (text(&variable["name"]), stand_in)
        });
        let variables = settings
            .chain(secrets)
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        Replica {
            host: name.to_owned(),
            arguments,
            variables,
        }
    }
}
