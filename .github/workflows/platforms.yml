# Builds a release on Linux, then tests each library on its own platform.
name: platforms

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17}
      - uses: actions/setup-python@v5
        with: {python-version: '3.11'}
      - uses: gradle/actions/setup-gradle@v4
        with: {gradle-version: 9.3.1}
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17}
      - uses: gradle/actions/setup-gradle@v4
        with: {gradle-version: 9.3.1}
      - run: >-
          rustup target add {x86_64,aarch64}-{unknown-linux-{gnu,musl},apple-darwin} x86_64-pc-windows-gnu
      - run: make release
      - run: make test-release CHECKS='maven gradle one_platform'
      - uses: actions/upload-artifact@v4
        with: {name: repository, path: build/repository}

  test:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        include:
          - {platform: linux-x86_64, runner: ubuntu-24.04}
          - {platform: linux-aarch64, runner: ubuntu-24.04-arm}
          - {platform: mac-aarch64, runner: macos-15}
          - {platform: mac-x86_64, runner: macos-15-intel}
          - {platform: windows-x86_64, runner: windows-2025}
          - {platform: linux-musl-x86_64, runner: ubuntu-24.04}
          - {platform: linux-musl-aarch64, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17}
      - uses: actions/download-artifact@v4
        with: {name: repository, path: build/repository}

      - name: Put the released library where cargo would
        run: |
          (cd build && jar xf repository/org/nd4jrust/nd4j-rust-native/*/*-${{ matrix.platform }}.jar org/nd4jrust/jni)
          mkdir -p target/release
          cp build/org/nd4jrust/jni/${{ matrix.platform }}/* target/release
      - name: Run the tests
        if: ${{ !contains(matrix.platform, 'musl') }}
        run: ./gradlew -x cargoBuild --continue :contract:test :boundary:test :digits:smallRun :sdca:smallRun

      # The other tests use JavaCPP's own library, which has no musl build.
      - name: Run the tests on Alpine
        if: contains(matrix.platform, 'musl')
        run: >-
          docker run --rm --volume "$PWD:/project" --workdir /project alpine:3.22 sh -c
          "apk add openjdk17-jdk && ./gradlew -Dorg.gradle.native=false -x cargoBuild --continue
          :boundary:test --tests '*.loader.*' --tests '*.vectors.*' --tests '*PanicTest' :digits:smallRun :sdca:smallRun"
