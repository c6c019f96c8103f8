#!/usr/bin/env bash
# Does what a new user does, on the last commit: `npm start` in a fresh clone, then a workspace of their own with the
# package installed from a tarball and from a git URL. It needs the npm registry, so it is no part of `npm test`.
set -euo pipefail

repo=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git clone --quiet "$repo" "$scratch/clone"
cd "$scratch/clone"
npm start --silent >"$scratch/start.log"
grep "The report is at" "$scratch/start.log"
if [ -n "$(git status --porcelain)" ]; then
  git status --short
  echo "npm start changed the files above. Run it, and commit them." >&2
  exit 1
fi
tarball=$scratch/$(npm pack --silent --pack-destination "$scratch")

for source in "$tarball" "git+file://$scratch/clone"; do
  cd "$(mktemp -d "$scratch/user-XXXX")"
  echo '{ "private": true, "type": "module" }' >package.json
  npm install --silent --prefer-offline --allow-git=all "$source"
  npx --no marginbench init study >/dev/null
  cd study
  sed -i.bak 's/# - { id: vard/- { id: vard/' marginbench.yaml
  npx --no marginbench score | grep "Product vard: .* scans made"
  npx --no marginbench build-site
  node --input-type=module --eval 'import { verify } from "marginbench"; process.exit(verify().ok ? 0 : 1)'
done
