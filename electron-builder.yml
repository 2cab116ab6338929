appId: dash.tandem.desktop
copyright: Copyright © The Tandem Dash authors
artifactName: ${name}-${version}-${os}-${arch}.${ext}
icon: resources/icons/app.png
publish: null
electronLanguages: [en, en-US]

# Both native modules use Node-API and bring their binaries, so there is nothing to compile for Electron.
npmRebuild: false
asarUnpack: ["node_modules/{better-sqlite3,keytar}/**"]
files:
  - out/{main,preload,renderer}/**
  - "!out/main/cli.js"
  - "!out/*/.vite"
  # Of the modules, only the code and this system's binary. Node 20's SQLite and what builds it stay out.
  - "!node_modules/!(better-sqlite3|keytar){,/**}"
  - "!node_modules/*/{build,deps,node_modules,script,src}{,/**}"
  - "!node_modules/*/prebuilds/!(${platform}-${arch}|${platform}-${arch}.node){,/**}"
extraResources: [LICENSE, THIRD-PARTY-NOTICES.md]

# The app holds API keys, so no other code may borrow its signature and with it its place in the keychain.
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

mac:
  target: dmg
  category: public.app-category.developer-tools
  extendInfo:
    NSLocalNetworkUsageDescription: Tandem Dash relays requests to the engines on your network.

win:
  target: nsis

linux:
  target: [AppImage, deb]
  # `tandem-dash` is the headless command, which may be installed beside it.
  executableName: tandem-dash-desktop
  category: Development
  maintainer: The Tandem Dash authors
