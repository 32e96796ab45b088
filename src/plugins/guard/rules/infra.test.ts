import { expect, it } from 'vitest'
import { contextOf, lines, lossBy } from '../../../../test/support/guard-context.ts'
import { INFRA } from './infra.ts'

it.each(lines`
  tofu destroy
  terragrunt run-all destroy
  pulumi -C infra destroy
  npx serverless remove --stage prod
  aws --region eu-west-1 ec2 terminate-instances --instance-ids i-1
  aws dynamodb delete-table --table-name users
  gcloud sql instances delete main
  gsutil -m rm -r gs://uploads
  az aks delete -n main -g prod
  doctl compute droplet delete 1
  oc delete project shop
  kubectl delete -n db statefulset/postgres
  kubectl delete ns shop --dry-run=none
  eksctl delete cluster --name prod
  docker compose -f dev.yml down -v
  docker-compose down --volumes
  podman volume prune -f
  flyctl apps destroy shop
  heroku apps:destroy shop
`)('stops %s', async (line) => {
  expect(await lossBy(INFRA, contextOf(line))).toBeDefined()
})

it.each(lines`
  terraform plan -destroy -out destroy
  terraform apply plan.out
  pulumi destroy --preview-only
  aws s3 rm s3://tmp/one.txt
  aws s3 sync s3://site ./site --delete
  aws ec2 terminate-instances help
  aws sqs delete-message --queue-url q
  gcloud compute instances list
  az group delete --help
  kubectl delete pod web-1 -n namespace-a
  kubectl logs deploy/delete
  helm list
  docker system prune -f
  docker run --rm -v data:/data alpine ls
  docker compose run --rm api migrate down -v
  gh repo view
`)('passes %s', async (line) => {
  expect(await lossBy(INFRA, contextOf(line))).toBeUndefined()
})
