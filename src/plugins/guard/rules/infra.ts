import type { Rule } from '../rule.ts'
import { type Phrases, phraseRule } from './phrases.ts'

const STACKS: Phrases = {
  amplify: ['delete', 'env remove'],
  azd: ['down'],
  cdk: ['destroy'],
  cdktf: ['destroy'],
  pulumi: ['destroy|down', 'stack rm', 'state delete'],
  sam: ['delete'],
  serverless: ['remove'],
  sst: ['remove'],
  terraform: [
    'destroy|destroy-all',
    'apply -destroy|--destroy',
    'run-all|run|stack ... destroy !plan',
    'run-all|run apply -destroy',
    'state rm',
    'workspace delete -force',
  ],
  vagrant: ['destroy'],
}

const CLOUDS: Phrases = {
  aws: [
    's3 rb',
    's3 rm --recursive',
    's3 sync * s3://* --delete',
    '* terminate-*|purge-queue|schedule-key-deletion|close-account|batch-delete-image',
    '* delete-* !delete-message*|delete-*tag*|delete-item|delete-object|delete-change-set|delete-alarms',
  ],
  az: ['... delete|purge|delete-batch !config|extension|tag|alias', 'storage remove --recursive'],
  azcopy: ['remove|rm --recursive'],
  civo: ['... remove|delete|rm'],
  doctl: ['... delete|rm|del'],
  gcloud: [
    '... delete|destroy !config|logging|help|topic',
    'storage rm -r|-R|--recursive',
    'storage rsync --delete-unmatched-destination-objects',
  ],
  gsutil: ['rm -r|-R', 'rb', 'rsync * gs://* -d !-n'],
  hcloud: ['* delete !context'],
  ibmcloud: ['... *-delete'],
  'linode-cli': ['* delete|*-delete'],
  mc: ['rb', 'rm -r|--recursive'],
  oci: ['... delete|terminate|bulk-delete'],
  openstack: ['... delete'],
  rclone: ['purge|delete !-n'],
  s3cmd: ['rb', 'del|rm -r|--recursive'],
  scw: ['... delete|terminate'],
  'vultr-cli': ['* delete'],
}

/** Not pods, jobs and the like, whose deletion is how they are restarted. */
const LASTING_KINDS = [
  'ns|ns/*|namespace*|project|pv|pv/*|pvc*|*,pvc*|persistentvolume*|volumesnapshot*',
  'sts*|statefulset*|deploy*|daemonset*|svc*|service|services|service/*|ingress*|secret*',
  'crd*|customresourcedefinition*|node|nodes|node/*|cluster|clusters|all|all,*',
].join('|')

const CLUSTERS: Phrases = {
  argocd: ['app|appset|proj delete'],
  consul: ['kv delete -recurse'],
  eksctl: ['delete'],
  flux: ['uninstall', 'delete'],
  helm: ['uninstall|delete|del|un'],
  helmfile: ['destroy|delete'],
  istioctl: ['uninstall'],
  k3d: ['cluster delete'],
  kind: ['delete cluster|clusters'],
  kops: ['delete --yes|-y'],
  kubeadm: ['reset'],
  kubectl: [
    `delete ${LASTING_KINDS}`,
    'delete -f|-k|--filename|--kustomize',
    'delete --all -A|--all-namespaces',
  ],
  minikube: ['delete'],
  nomad: ['job stop -purge', 'stop -purge'],
  talosctl: ['reset'],
  vault: ['secrets disable', 'kv destroy', 'kv metadata delete'],
  velero: ['backup delete'],
}

const VOLUMES: Phrases = {
  colima: ['delete'],
  ddev: ['delete'],
  docker: [
    'volume rm|remove|prune',
    'system prune --volumes',
    'system reset',
    'compose down -v|--volumes',
    'stack rm|remove|down',
    'machine rm|reset',
  ],
  'docker-compose': ['down -v|--volumes'],
  lando: ['destroy'],
  multipass: ['purge', 'delete --purge|-p'],
  sail: ['down -v|--volumes'],
  virsh: ['vol-delete|vol-wipe', 'undefine --remove-all-storage'],
  wsl: ['--unregister'],
}

const PLATFORMS: Phrases = {
  cf: ['delete|delete-service|delete-space|delete-org'],
  dokku: ['*:destroy'],
  eb: ['terminate'],
  firebase: ['hosting:disable|hosting:sites:delete|functions:delete'],
  fly: [
    'destroy',
    'apps|app|volumes|volume|vol|machine|machines|postgres|mpg|redis destroy|delete|rm',
  ],
  gh: ['repo delete', 'release delete'],
  glab: ['repo|project delete'],
  heroku: ['destroy|apps:destroy|apps:delete|addons:destroy|addons:remove|pipelines:destroy'],
  netlify: ['sites:delete'],
  npm: ['unpublish'],
  railway: ['down|delete', 'volume|environment|project delete'],
  vercel: ['remove|rm', 'project|projects|domains|domain rm|remove'],
  wrangler: ['delete', 'r2|kv|pages bucket|namespace|project delete', 'kv:namespace|queues delete'],
}

const LOOK_FIRST =
  'Show the user what it would remove, with a dry run or a listing, and let them run it.'

export const INFRA: readonly Rule[] = [
  phraseRule({
    id: 'infra.stack',
    description: 'Tearing down infrastructure that is kept as code',
    effect: 'tear down deployed infrastructure, or the record of it',
    instead: 'Show the user a plan or a preview, and let them apply it.',
    examples: {
      stop: `
        tofu destroy
        terragrunt run-all destroy
        pulumi -C infra destroy
        npx serverless remove --stage prod`,
      pass: `
        terraform plan -destroy -out destroy
        terraform apply plan.out
        pulumi destroy --preview-only`,
    },
    table: STACKS,
  }),
  phraseRule({
    id: 'infra.cloud',
    description: 'Deleting cloud resources or buckets',
    effect: 'delete cloud resources and the data in them',
    instead: LOOK_FIRST,
    examples: {
      stop: `
        aws --region eu-west-1 ec2 terminate-instances --instance-ids i-1
        aws dynamodb delete-table --table-name users
        gcloud sql instances delete main
        gsutil -m rm -r gs://uploads
        az aks delete -n main -g prod
        doctl compute droplet delete 1`,
      pass: `
        aws s3 rm s3://tmp/one.txt
        aws s3 sync s3://site ./site --delete
        aws ec2 terminate-instances help
        aws sqs delete-message --queue-url q
        gcloud compute instances list
        az group delete --help`,
    },
    table: CLOUDS,
  }),
  phraseRule({
    id: 'infra.cluster',
    description: 'Deleting a cluster, or lasting workloads and data in one',
    effect: 'remove a cluster, or workloads or data in one',
    instead: LOOK_FIRST,
    examples: {
      stop: `
        oc delete project shop
        kubectl delete -n db statefulset/postgres
        kubectl delete ns shop --dry-run=none
        eksctl delete cluster --name prod`,
      pass: `
        kubectl delete pod web-1 -n namespace-a
        kubectl logs deploy/delete
        helm list`,
    },
    table: CLUSTERS,
  }),
  phraseRule({
    id: 'infra.volume',
    description: 'Deleting the volumes of containers or virtual machines',
    effect: 'delete volumes or services, with the data that they hold',
    instead: 'Stop or recreate the containers and leave their volumes.',
    examples: {
      stop: `
        docker compose -f dev.yml down -v
        docker-compose down --volumes
        podman volume prune -f`,
      pass: `
        docker system prune -f
        docker run --rm -v data:/data alpine ls
        docker compose run --rm api ./tasks down -v`,
    },
    table: VOLUMES,
  }),
  phraseRule({
    id: 'infra.platform',
    description: 'Deleting a hosted app, repository or release',
    effect: 'delete a hosted app, repository or release',
    instead: LOOK_FIRST,
    examples: {
      stop: `
        flyctl apps destroy shop
        heroku apps:destroy shop`,
      pass: `
        gh repo view`,
    },
    table: PLATFORMS,
  }),
]
